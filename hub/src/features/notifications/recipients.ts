const ADDRESS_HEADING = /(^|[\s,;"])((e-?)?mails?|address(es)?)($|[\s,;":-])/i;

/**
 * Reads a list as it is pasted from a sheet or a mail program. What should be an address and isn't
 * stays in it, so that the server's refusal names it.
 */
export function parseRecipients(text: string): string[] {
  const lines = text.split(/\r?\n/);
  const firstAddress = lines.findIndex((line) => line.includes("@"));
  const header = lines
    .slice(0, Math.max(firstAddress, 0))
    .findLastIndex((line) => ADDRESS_HEADING.test(line));
  // Commas separate a list's entries, unless a header shows that they separate columns.
  const separator = /[\t;,]/.exec(lines[header] ?? "")?.[0] ?? "\t";
  return lines
    .slice(header + 1)
    .flatMap((line) => (line.includes(separator) ? inRow(line.split(separator)) : inList(line)))
    .filter(Boolean);
}

function inRow(cells: string[]): string[] {
  const addresses = cells.filter((cell) => cell.includes("@"));
  if (addresses.length === 0) return [cells.join(" ").trim()];
  return addresses.flatMap((cell) => inList(cell.replace(/^"([^"]*)"$/, "$1")));
}

/** Names come before <addresses>. */
function inList(line: string): string[] {
  return line
    .replaceAll(/"[^"]*"\s*</g, "<")
    .split(/[,;]/)
    .flatMap((entry) => entry.replace(/^[^@<]*<([^<>]*)>/, "$1 ").split(/\s+/));
}
