import type { ReactNode } from "react";
import { startAgain } from "./bookmark";

const NOTICES = {
  unavailable: [
    "This form is not available",
    "It may be closed or private, or the link may be incomplete.",
  ],
  completed: [
    "You have already answered",
    "Your response was received, and can no longer be changed.",
  ],
  closed: ["This response is closed", "It no longer accepts answers."],
  signedOut: [
    "This is a link for testing",
    "Sign in to the Hub in this browser to use it. To answer for real, remove “?test” from the address.",
  ],
  failed: [
    "The form could not be loaded",
    "Check your connection. Any answers you gave earlier are kept.",
  ],
} as const;

/** Takes the place of a form that cannot be answered. */
export function Notice({
  kind,
  formCode,
}: {
  kind: keyof typeof NOTICES;
  formCode: string;
}): ReactNode {
  const [title, explanation] = NOTICES[kind];
  return (
    <main className="notice">
      <h1>{title}</h1>
      <p>{explanation}</p>
      {kind === "failed" && <button onClick={() => location.reload()}>Try again</button>}
      {(kind === "completed" || kind === "closed") && (
        <button onClick={() => startAgain(formCode)}>Start a new response</button>
      )}
    </main>
  );
}
