import copy
import weakref

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForTokenClassification

from ner_runners.device import CPU
from ner_runners.local.torch_network import Skipper


def tiny(family):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        family, vocab_size=20, intermediate_size=16, initializer_range=0.5, **sizes
    )
    return AutoModelForTokenClassification.from_config(config).eval()


def batch(rows):
    """Each row says for each of its positions whether the label there is read."""
    read = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
    filled = torch.arange(read.shape[1]) < torch.tensor([[len(row)] for row in rows])
    return torch.randint(2, 20, read.shape), filled.long(), read


@pytest.mark.parametrize("family", ["bert", "camembert", "roberta", "xlm-roberta", "distilbert"])
@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=6), min_size=1, max_size=3))
def test_the_labels_that_are_read_are_those_of_the_whole_model(family, rows):
    stock = tiny(family)
    ours = copy.deepcopy(stock)
    ids, filled, read = batch(rows)
    Skipper(ours, CPU).expect(filled, read)
    with torch.inference_mode():
        found, right = (model(ids, filled).logits[read] for model in (ours, stock))
    torch.testing.assert_close(found, right, atol=1e-4, rtol=0)


def test_padding_is_skipped_in_every_layer_and_unread_positions_in_the_last():
    model, sizes = tiny("xlm-roberta"), []
    for layer in model.base_model.encoder.layer:
        layer.intermediate.register_forward_hook(lambda _, rows, __: sizes.append(len(rows[0])))
    ids, filled, read = batch([[False, True, True, False], [True]])
    Skipper(model, CPU).expect(filled, read)
    with torch.inference_mode():
        model(ids, filled)
    assert sizes == [5, 5, 3]


def test_a_model_is_freed_without_a_garbage_collection():
    model = tiny("bert")
    skipper, watched = Skipper(model, CPU), weakref.ref(model.base_model.encoder.layer[0])
    del model
    assert watched() is None
    del skipper
