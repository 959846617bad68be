import { client } from "../../page";
import { isJsonObject, type JsonObject } from "../../survey/json";

// Enough for a background on a large screen.
const LONGEST_SIDE = 2400;
// The server's limit. It stops reading a larger one, which a browser reports as a lost connection.
const MAX_BYTES = 5 * 2 ** 20;

export const PICTURE_TYPES = "image/png,image/jpeg,image/gif,image/webp,image/avif,image/svg+xml";

export function isUploaded(link: string): boolean {
  return /^images\/[0-9a-f]{64}\.[a-z]+$/.test(link);
}

/** Uploads a picture, and returns what a definition or a theme holds of it. */
export async function uploadPicture(file: File): Promise<string> {
  const isPhoto =
    file.type === "image/jpeg" || (file.type === "image/png" && file.size > MAX_BYTES);
  const picture = isPhoto ? await redrawn(file) : file;
  if (picture.size > MAX_BYTES) throw new Error("A picture may have 5 MB.");
  return (await client.uploadImage(picture)).path;
}

/** Uploads the pictures in a form's file one by one, since together they may not fit a request. */
export async function withPicturesUploaded(file: JsonObject): Promise<JsonObject> {
  if (file.format !== "formgate.form" || !isJsonObject(file.images)) return file;
  for (const base64 of Object.values(file.images)) {
    const bytes = Uint8Array.from(atob(String(base64)), (byte) => byte.charCodeAt(0));
    await client.uploadImage(new Blob([bytes]));
  }
  return { ...file, images: {} };
}

/** Upright, no larger than screens need, and without the place and time that a camera records. */
async function redrawn(photo: File): Promise<Blob> {
  const bitmap = await createImageBitmap(photo).catch(() => {
    throw new Error("This file can't be read as a picture.");
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  // WebP keeps a PNG's transparency.
  const type = photo.type === "image/jpeg" ? photo.type : "image/webp";
  return canvas.convertToBlob({ type, quality: 0.88 });
}
