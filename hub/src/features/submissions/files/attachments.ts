import { AttachmentDocument, type AttachmentFieldsFragment as Attachment } from "@formgate/client";
import { request } from "../../../app/api";
import { uploadAddress } from "../answers";

export function idIn(address: string): string {
  return address.split("-")[0] ?? "";
}

export function isAt(upload: Attachment | null, address: string | undefined): upload is Attachment {
  return address !== undefined && uploadAddress(upload?.content) === address;
}

/** The upload that an answer's address names, with a new download link. */
export async function findAttachment(content: string): Promise<Attachment | undefined> {
  const address = uploadAddress(content);
  if (!address) return undefined;
  const { upload } = await request(AttachmentDocument, { id: idIn(address) });
  return isAt(upload, address) ? upload : undefined;
}

export async function download(content: string): Promise<void> {
  // Links are short-lived, and the screen may have been open for hours.
  const upload = await findAttachment(content);
  if (!upload) throw new Error("This file is no longer kept.");
  location.assign(upload.downloadUrl);
}
