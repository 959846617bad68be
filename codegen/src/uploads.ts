import type { FormattedExecutionResult } from "graphql";
import { errorFrom, unreachable } from "./errors.js";
import { jsonOf } from "./http.js";

/** `question` is the name of a file or signature question, or of such a column. */
export type UploadTarget =
  | { formCode: string; resumeToken: string; question: string }
  | { submissionId: string; question: string };

export interface UploadOptions {
  signal?: AbortSignal;
}

export interface UploadedFile {
  id: string;
  name: string;
  type: string;
  size: number;
}

export interface UploadedAnswer extends UploadedFile {
  /** The address that the answer holds. */
  content: string;
  /** Signed, and good for 15 minutes. */
  downloadUrl: string;
}

export interface Uploader {
  /** For an import, which takes the `id`. */
  (file: File, target?: undefined, options?: UploadOptions): Promise<UploadedFile>;
  /** For an answer: a respondent's with their token, or one that staff edit. */
  (file: File, target: UploadTarget, options?: UploadOptions): Promise<UploadedAnswer>;
}

export function createUploader(graphqlUrl: string, send: typeof fetch): Uploader {
  return async (file: File, target?: UploadTarget, { signal }: UploadOptions = {}) => {
    const fields: Record<string, string> = { ...target, name: file.name };
    const { resumeToken, ...query } = fields;
    const url = new URL(`uploads?${new URLSearchParams(query).toString()}`, graphqlUrl);
    const headers = new Headers({ "content-type": file.type || "application/octet-stream" });
    if (resumeToken !== undefined) headers.set("x-resume-token", resumeToken);
    return replyOf<UploadedAnswer>(send(url, { method: "POST", headers, body: file, signal }));
  };
}

export interface UploadedImage {
  /** What a definition or a theme holds. It is relative to the server's URL. */
  path: string;
  type: string;
  size: number;
}

export type ImageUploader = (image: Blob, options?: UploadOptions) => Promise<UploadedImage>;

export function createImageUploader(graphqlUrl: string, send: typeof fetch): ImageUploader {
  return (image, { signal } = {}) =>
    replyOf(send(new URL("images", graphqlUrl), { method: "POST", body: image, signal }));
}

async function replyOf<Reply>(response: Promise<Response>): Promise<Reply> {
  const reply = (await jsonOf(response, "file")) as Reply & FormattedExecutionResult;
  if (reply.errors?.[0]) throw errorFrom(reply.errors[0]);
  const { ok, status } = await response;
  if (!ok) throw unreachable(new Error(`The server answered ${status}.`));
  return reply;
}
