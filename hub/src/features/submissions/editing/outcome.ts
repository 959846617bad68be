import { unwrap, type SubmissionFieldsFragment, type UserError } from "@formgate/client";
import { notifications } from "@mantine/notifications";

/** Returns what was stored and says so, or throws. One that met a full quota is stored too. */
export function announceSaved(reply: {
  submission: SubmissionFieldsFragment | null;
  errors: UserError[];
}): SubmissionFieldsFragment {
  const saved = reply.submission ?? unwrap(reply, "submission");
  const caveat = reply.errors.map(({ message }) => message).join(" ");
  notifications.show(
    caveat ? { color: "yellow", message: caveat, autoClose: false } : { message: "Response saved" },
  );
  return saved;
}
