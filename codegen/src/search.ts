/** Text as searches compare it. The server's `searchable` does the same. */

// Accents, and the points of Hebrew and Arabic. Other scripts' marks make another letter.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]/gu;
// Letters that Unicode doesn't take apart, by what people type for them.
const TYPED_FOR = {
  ae: "æ",
  b: "ɓ",
  d: "đðɗ",
  e: "əɛ",
  f: "ƒ",
  g: "ǥ",
  h: "ħ",
  i: "ı",
  j: "ȷ",
  k: "ĸƙ",
  l: "ł",
  n: "ŋ",
  o: "øɔ",
  oe: "œ",
  ss: "ß",
  t: "ŧ",
  th: "þ",
  y: "ƴ",
  z: "ƶ",
  σ: "ς",
  "'": "\u2018\u2019\u02bb\u02bc",
};
const PLAIN = new Map(
  Object.entries(TYPED_FOR).flatMap(([plain, letters]) =>
    letters.split("").map((letter) => [letter, plain] as const),
  ),
);

/** In lower case and without accents: Łódź becomes lodz. */
export function searchable(text: string): string {
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN.get(letter) ?? letter).normalize();
}

export function matchesSearch(text: string, search: string): boolean {
  return searchable(text).includes(searchable(search.trim()));
}
