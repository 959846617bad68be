import type { FormFieldsFragment } from "@formgate/client";
import { formatTime } from "../../ui/format";

export function scheduleOf({ opensAt, closesAt }: FormFieldsFragment): "early" | "open" | "over" {
  if (opensAt && Date.now() < Date.parse(opensAt)) return "early";
  return closesAt && Date.parse(closesAt) <= Date.now() ? "over" : "open";
}

/** Of a published form. */
export function whoCanAnswer(form: FormFieldsFragment): string {
  const { isEnabled, isPublic, opensAt, closesAt } = form;
  const schedule = scheduleOf(form);
  if (!isEnabled) return "It is disabled, so nobody can answer until you enable it under Settings.";
  if (closesAt && schedule === "over")
    return `It closed on ${formatTime(closesAt)}, so nobody can answer.`;
  const who = isPublic
    ? "Anyone with this link can answer"
    : "Signed-in members of your workspace can answer at this link";
  const from = opensAt && schedule === "early" ? ` from ${formatTime(opensAt)}` : "";
  return `${who}${from}${closesAt ? ` until ${formatTime(closesAt)}` : ""}.`;
}
