/** Reads a form as it is now, for a step that starts from a screen that may be old. */
import { FormDocument, FormDraftDocument, FormFileDocument } from "@formgate/client";
import { request } from "../../app/api";
import type { JsonObject } from "../../survey/json";

function existing<Form>({ form }: { form: Form | null }): Form {
  if (!form) throw new Error("This form has been deleted.");
  return form;
}

export async function revisionOf(id: string): Promise<number> {
  return existing(await request(FormDocument, { id })).revision;
}

export async function draftOf(id: string): Promise<unknown> {
  return existing(await request(FormDraftDocument, { id })).draft;
}

export async function fileOf(id: string): Promise<JsonObject> {
  return existing(await request(FormFileDocument, { id })).file as JsonObject;
}
