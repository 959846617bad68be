import { isJsonObject } from "../../survey/json";

export interface FileAnswer {
  name: string;
  content: string;
}

export function isFile(value: unknown): value is FileAnswer {
  return isJsonObject(value) && typeof value.name === "string" && typeof value.content === "string";
}

export function isPicture(value: unknown): value is string {
  return typeof value === "string" && /^data:image\/[\w+]+;base64,/.test(value);
}

/** The `{id}-{code}` in an uploaded file's address, whose host may have changed since. */
export function uploadAddress(content: unknown): string | undefined {
  if (typeof content !== "string") return undefined;
  return /^https?:\/\/\S+\/uploads\/(\d{1,19}-[a-z0-9]{16})$/.exec(content)?.[1];
}

/** An answer on one line. */
export function summarize(value: unknown): string {
  if (value == null) return "";
  if (isFile(value)) return value.name;
  if (isPicture(value) || uploadAddress(value)) return "Picture";
  if (Array.isArray(value)) return value.map(summarize).join(", ");
  if (isJsonObject(value))
    return Object.entries(value)
      .map(([key, part]) => `${key}: ${summarize(part)}`)
      .join("; ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
