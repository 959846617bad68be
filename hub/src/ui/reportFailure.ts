import { notifications } from "@mantine/notifications";
import { describeError } from "./ErrorAlert";

/** For work that a menu starts, which has no place of its own to show an error. */
export function reportFailure(title: string, work: Promise<unknown>): void {
  work.catch((error: unknown) =>
    notifications.show({ color: "red", title, message: describeError(error) }),
  );
}
