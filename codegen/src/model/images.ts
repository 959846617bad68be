// At the start of a text, or of an attribute or a `url()` inside one.
const IMAGE_PATH = /(^|["'(=])(images\/[0-9a-f]{64}\.[a-z]+)/g;
// Answers hold these, so they must stay as the server knows them.
const STORED = new Set(["value", "defaultValue"]);

/** A definition or theme in which the paths of uploaded pictures are full addresses. */
export function withImageUrls<Json>(json: Json, serverUrl: string | undefined): Json {
  if (!serverUrl || !json) return json;
  const text = JSON.stringify(json);
  if (!text.includes("images/")) return json;
  const base = new URL(".", serverUrl).href;
  return JSON.parse(text, (key, value: unknown) =>
    typeof value === "string" && !STORED.has(key)
      ? value.replace(IMAGE_PATH, (_, before: string, path: string) => before + base + path)
      : value,
  ) as Json;
}
