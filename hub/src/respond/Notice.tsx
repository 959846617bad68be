import type { ReactNode } from "react";
import { startAgain } from "./bookmark";
import { formCode, isTest } from "./mode";

const NOTICES = {
  unavailable: [
    "This form is not available",
    "It may be closed or not meant for your account, or the link may be incomplete.",
  ],
  completed: [
    "You have already answered",
    "Your response was received, and can no longer be changed.",
  ],
  closed: ["This response is closed", "It no longer accepts answers."],
  overQuota: [
    "Thank you for your time",
    "This survey already has enough responses like yours, so it can't take another. There is nothing more to do.",
  ],
  signedOut: [
    "This form is not available",
    "If it is for members, sign in to answer it. Otherwise it may be closed, or the link may be incomplete.",
  ],
  testSignedOut: [
    "This is a link for testing",
    "Sign in to use it. To answer for real, remove “?test” from the address.",
  ],
  failed: [
    "The form could not be loaded",
    "Check your connection. Any answers you gave earlier are kept.",
  ],
} as const;

/** Takes the place of a form that cannot be answered. */
export function Notice({
  kind,
  bookmarkKey,
}: {
  kind: keyof typeof NOTICES;
  bookmarkKey?: string;
}): ReactNode {
  const [title, explanation] = NOTICES[kind];
  return (
    <main className="notice">
      <h1>{title}</h1>
      <p>{explanation}</p>
      {kind === "failed" && <button onClick={() => location.reload()}>Try again</button>}
      {(kind === "signedOut" || kind === "testSignedOut") && (
        <a href={`sign-in/f/${formCode}${isTest ? "?test" : ""}`}>Sign in</a>
      )}
      {bookmarkKey && (kind === "completed" || kind === "closed") && (
        <button onClick={() => startAgain(bookmarkKey)}>Start a new response</button>
      )}
    </main>
  );
}
