// Answers the search page's query: names and titles through MiniSearch, and a word or phrase in the
// texts through the files of search_index.py. All that is shown is set as text, never as HTML.

const AT_A_TIME = 20;
const HITS_A_DOCUMENT = 3;
const AROUND = 80;
const arrivals = new Map();
const files = new Map();
let catalogue, folding;

// Each data file calls this.
function siteData(name, value) {
  if (name !== "catalogue") return arrivals.get(name)(value);
  catalogue = value;
  folding = new Map(catalogue.texts?.folding);
  const typed = (new URLSearchParams(location.search).get("q") ?? "").trim().slice(0, 300);
  document.querySelector("input").value = typed;
  if (typed) answer(typed);
}

// A page on disk may not fetch a file, but it may run one.
function load(name) {
  if (!files.has(name)) {
    const loading = new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      document.head.append(make("script", { src: `search/${name}.js`, onerror: reject }));
    });
    files.set(name, loading);
  }
  return files.get(name);
}

async function answer(typed) {
  const results = document.getElementById("results");
  const [names, titles, texts] = [0, 1, 2].map(() => results.appendChild(make("section")));
  const words = fold(typed).split(" ").filter(Boolean);
  try {
    if (catalogue.texts && words.length) await showTexts(texts, words, typed);
  } catch {
    texts.append(make("p", {}, "A file of this site is missing. Unzip all of it, and try again."));
  }
  showNames(names, words);
  showTitles(titles, words);
  if (!results.textContent) results.append(make("p", { role: "status" }, "Nothing was found."));
  results.dataset.done = "";
}

// Letters

// A character as it is searched for: as in the texts, or else without its accents and its case.
function foldCharacter(character) {
  if (!folding.has(character)) {
    const plain = character.normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "");
    const known = [...plain.toLowerCase()].map((letter) => folding.get(letter) ?? letter).join("");
    folding.set(character, known.replace(/[^\p{L}\p{M}\p{N}]/gu, " "));
  }
  return folding.get(character);
}

function fold(text) {
  return text.replace(/[^a-z0-9 ]/gu, foldCharacter);
}

// Returns how often the pattern, which is for folded text, stands in a text, and the first places.
function hitsIn(text, pattern) {
  const matches = [...fold(text).matchAll(pattern)];
  const shown = matches.slice(0, HITS_A_DOCUMENT).map(({ index, 0: words }) => [index, index + words.length]);
  const [starts, ends] = [[], []];
  let at = 0;
  for (const character of text) {
    if (starts.length >= (shown.at(-1)?.[1] ?? 0)) break;
    for (let n = foldCharacter(character).length; n > 0; n--) {
      starts.push(at);
      ends.push(at + character.length);
    }
    at += character.length;
  }
  return [matches.length, shown.map(([start, end]) => [starts[start], ends[end - 1]])];
}

// Names and titles

// Only rows that share a word's first letters are given to MiniSearch, so that no index is built
// of a large site's every name.
function ranked(rows, textOf, words, options = {}) {
  const start = words.reduce((a, b) => (b.length > a.length ? b : a), "").slice(0, 2);
  const folded = rows.map((row, id) => ({ id, text: fold(textOf(row)) }));
  const index = new MiniSearch({ fields: ["text"] });
  index.addAll(folded.filter(({ text }) => ` ${text}`.includes(` ${start}`)));
  const hits = index.search(words.join(" "), { combineWith: "AND", prefix: true, ...options });
  return hits.map(({ id }) => rows[id]);
}

function showNames(section, words) {
  const { names } = catalogue;
  const rows = ranked(names, ([, name, spellings]) => `${name} ${spellings}`, words, {
    fuzzy: (word) => (word.length > 5 ? 1 : 0),
    boostDocument: (id) => 1 + Math.log(names[id][4]),
  });
  showList(section, "Names", rows.map(([address, name, , note]) => [address, name, note]));
}

function showTitles(section, words) {
  showList(section, "Titles", ranked(catalogue.documents, ([, title]) => title, words));
}

function showList(section, heading, rows) {
  if (!rows.length) return;
  const list = make("ul", { className: "plain" });
  section.append(make("h2", {}, `${heading} (${number(rows.length)})`), list);
  let size = 6;
  showInParts(section, () => {
    list.append(...rows.splice(0, size).map((row) => make("li", {}, ...titled(...row))));
    size = 5 * AT_A_TIME;
    return rows.length;
  });
}

// Texts

// Returns how often each document has the word or, if it is `open`, any word that starts so.
async function usesOf(word, open) {
  const [first, second = 0] = [...word].map((letter) => letter.codePointAt(0));
  const rows = await load(`words-${(31 * first + second) % catalogue.texts.wordFiles}`);
  const uses = new Map();
  for (const [other, numbers] of rows) {
    if (other !== word && !(open && other.startsWith(word))) continue;
    for (let n = 0; n < numbers.length; n += 2) {
      uses.set(numbers[n], (uses.get(numbers[n]) ?? 0) + numbers[n + 1]);
    }
  }
  return uses;
}

async function textOf(rank) {
  const file = catalogue.texts.textFiles.findLastIndex((first) => first <= rank);
  return (await load(`texts-${file}`))[rank - catalogue.texts.textFiles[file]];
}

async function showTexts(section, words, typed) {
  const last = words.at(-1);
  const open = /\*$|\p{Script=Hangul}$/u.test(typed) && [...last].length > 1;
  const pattern = new RegExp(`(?<!\\S)${words.join(" +")}${open ? "\\S*" : "(?!\\S)"}`, "g");
  const uses = await Promise.all(words.map((word, n) => usesOf(word, open && n === words.length - 1)));
  const ranks = [...uses[0].keys()].filter((rank) => uses.every((own) => own.has(rank)));
  const total = [...uses[0].values()].reduce((sum, times) => sum + times, 0);
  const [heading, list] = [make("h2", { ariaLive: "polite" }), make("div")];
  let [documents, hits] = words.length === 1 ? [ranks.length, total] : [0, 0];
  ranks.sort((a, b) => a - b);
  await showInParts(section, async () => {
    const wanted = list.childElementCount + AT_A_TIME;
    while (ranks.length && list.childElementCount < wanted) {
      const next = ranks.splice(0, AT_A_TIME);
      for (const [n, text] of (await Promise.all(next.map(textOf))).entries()) {
        const [count, spans] = hitsIn(text, pattern);
        if (count) list.append(passages(catalogue.documents[next[n]], text, spans, count));
        if (count && words.length > 1) [documents, hits] = [documents + 1, hits + count];
      }
    }
    const soFar = words.length > 1 && ranks.length ? " so far" : "";
    heading.textContent = `In the texts: ${counted(hits, "hit")} in ${counted(documents, "document")}${soFar}`;
    if (list.childElementCount) section.prepend(heading, list);
    return ranks.length;
  });
}

function passages([address, title, date, language], text, spans, count) {
  const lines = spans.map(([start, end]) => {
    const before = text.slice(Math.max(0, start - AROUND), start);
    const after = text.slice(end, end + AROUND);
    const words = [
      start > AROUND ? `…${before.replace(/^\S*\s/, "")}` : before,
      make("mark", {}, text.slice(start, end)),
      end + AROUND < text.length ? `${after.replace(/\s\S*$/, "")}…` : after,
    ];
    const href = `${address}?hit=${start}-${end}`;
    return make("li", { dir: "auto", lang: language }, make("a", { href }, ...words));
  });
  const more = count > spans.length ? `, ${counted(count, "hit")}` : "";
  const heading = make("h3", {}, ...titled(address, title, `${date}${more}`.replace(/^, /, "")));
  return make("section", { className: "passages" }, heading, make("ul", {}, ...lines));
}

// The page

// Calls `showMore`, which returns how much is left, now and at each press of a button.
async function showInParts(section, showMore) {
  const button = make("button", {}, "Show more");
  button.onclick = async () => {
    button.disabled = true;
    if (await showMore()) section.append(button);
    else button.remove();
    button.disabled = false;
  };
  await button.onclick();
}

function titled(address, title, note) {
  const link = make("a", { href: address }, make("bdi", {}, title));
  return [link, " ", make("span", { className: "aside" }, make("bdi", {}, note))];
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function number(value) {
  return value.toLocaleString("en");
}

function counted(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}
