/** Reads a list as it is pasted from a sheet or a mail program, where names come before <addresses>. */
export function parseRecipients(text: string): string[] {
  return text
    .replaceAll(/"[^"]*"\s*</g, "<")
    .split(/[,;\n]/)
    .flatMap((entry) => entry.replace(/^[^@<]*<([^<>]*)>/, "$1 ").split(/\s+/))
    .filter(Boolean);
}
