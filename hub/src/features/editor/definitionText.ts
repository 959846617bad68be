import { findNodeAtLocation, parseTree, printParseErrorCode, type ParseError } from "jsonc-parser";
import { isJsonObject, type JsonObject } from "../../survey/json";

export type Parsed =
  | { definition: JsonObject; problem?: undefined }
  | { definition?: undefined; problem: { offset: number; message: string } };

const EXPLANATIONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "this is not JSON. Names and text need double quotes",
  PropertyNameExpected: "expected a name in double quotes. Is there a comma too many?",
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma before this",
  CloseBraceExpected: "expected a closing }",
  CloseBracketExpected: "expected a closing ]",
  EndOfFileExpected: "there is more text after the closing }",
  InvalidCommentToken: "JSON does not allow comments",
  UnexpectedEndOfString: "this text has no closing quote",
  InvalidEscapeCharacter: "a backslash in text must be written twice",
};

export function formatDefinition(definition: unknown): string {
  return JSON.stringify(definition, null, 2);
}

export function parseDefinition(text: string): Parsed {
  const problemAt = (offset: number, explanation: string): Parsed => ({
    problem: { offset, message: `${describePosition(text, offset)}: ${explanation}` },
  });
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value)
      ? { definition: value }
      : problemAt(0, "expected a JSON object, in { }");
  } catch {
    // Browsers word JSON.parse's errors differently, and some give no position.
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    const explanation = first && EXPLANATIONS[printParseErrorCode(first.error)];
    return problemAt(first?.offset ?? 0, explanation ?? "this is not valid JSON");
  }
}

export function requireDefinition(text: string): JsonObject {
  const { definition, problem } = parseDefinition(text);
  if (problem) throw new SyntaxError(problem.message);
  return definition;
}

export interface Span {
  from: number;
  to: number;
}

/** Finds the value at a path from the server, or the nearest value around it. */
export function locator(text: string): (path: readonly string[]) => Span {
  const root = parseTree(text);
  return (path) => {
    let node = root;
    for (const step of path) {
      node =
        node && (findNodeAtLocation(node, [node.type === "array" ? Number(step) : step]) ?? node);
    }
    // Of an object or a list, only the bracket that opens it.
    const from = node?.offset ?? 0;
    return { from, to: from + (!node ? 0 : node.children ? 1 : node.length) };
  };
}

export function describePosition(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return `Line ${before.split("\n").length}, column ${offset - before.lastIndexOf("\n")}`;
}
