"""Long lists, a page at a time."""

import streamlit as st


def first_row(key: str, listing: str, total: int, size: int) -> int:
    """Returns where the open page starts. When `listing` changes, that is the first again."""
    was, first = st.session_state.get(f"page of {key}", (listing, 0))
    return int(min(first, max(0, total - 1) // size * size)) if was == listing else 0


def page_buttons(key: str, listing: str, total: int, size: int) -> None:
    """Shows the way to the other pages, if there are any."""
    if total <= size:
        return
    first = first_row(key, listing, total, size)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        for title, to in (("Previous", first - size), ("Next", first + size)):
            st.button(
                title,
                key=f"{title}-{key}",
                size="small",
                disabled=not 0 <= to < total,
                on_click=st.session_state.__setitem__,
                args=(f"page of {key}", (listing, to)),
            )
        st.caption(f"{first + 1:,} to {min(total, first + size):,} of {total:,}", width="content")
