import type { ReactNode } from "react";
import { useTexts } from "./language";
import type { Asking } from "./screens";

/** Stands in for the form on a new visit, since the earlier answers may be someone else's. */
export function ResumeQuestion({ answer }: Pick<Asking, "answer">): ReactNode {
  const texts = useTexts();
  return (
    <main className="notice">
      <h1>{texts.earlier.title}</h1>
      <p>{texts.earlier.explanation}</p>
      <div className="actions">
        <button onClick={() => answer(true)}>{texts.earlier.resume}</button>
        <button onClick={() => answer(false)}>{texts.startAgain}</button>
      </div>
    </main>
  );
}
