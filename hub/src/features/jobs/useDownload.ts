import { JobDocument } from "@formgate/client";
import { request } from "../../app/api";
import { useAction, type Action } from "../../ui/useAction";

export function useDownload(jobId: string): Action<[]> {
  return useAction(async () => {
    // Links are short-lived, and the screen may have been open for hours.
    const url = (await request(JobDocument, { id: jobId })).job?.downloadUrl;
    if (!url) throw new Error("This file is no longer kept. Export again.");
    location.assign(url);
  });
}
