import { FormgateError } from "@formgate/client";
import { awaitRetry } from "@formgate/client/internal/awaitRetry";
import { useEffect, useState, type ReactNode } from "react";
import { tellParent } from "./frame";
import { useTexts } from "./language";
import { Notice } from "./Notice";
import { Respond } from "./Respond";
import { ResumeQuestion } from "./ResumeQuestion";
import { Review } from "./Review";
import type { Load, Screen, Show } from "./screens";

/** Loads the first screen, and tries again for as long as the server is out of reach. */
async function keepLoading(load: Load, show: (screen: Screen | undefined) => void): Promise<void> {
  const confirmResume = async (): Promise<boolean> => {
    const isTheirs = await new Promise<boolean>((answer) => show({ kind: "asking", answer }));
    show(undefined);
    return isTheirs;
  };
  for (let failures = 1; ; failures++) {
    try {
      show(await load(confirmResume));
      return;
    } catch (error) {
      console.error(error);
      show({ kind: "failed" });
      if (!(error instanceof FormgateError && error.isTransient)) return;
      await awaitRetry(failures);
    }
  }
}

export function Page({ load }: { load: Load }): ReactNode {
  const texts = useTexts();
  const [screen, setScreen] = useState<Screen>();
  // Each screen has a model of its own, which a component keeps for life.
  const [turns, setTurns] = useState(0);
  useEffect(() => void keepLoading(load, setScreen), [load]);

  const show: Show = (next) =>
    void next
      .catch((): Screen => ({ kind: "failed" }))
      .then((ready) => {
        setScreen(ready);
        setTurns((count) => count + 1);
        scrollTo(0, 0);
        tellParent({ type: "formgate:scroll" });
      });

  if (!screen) return <p className="notice loading">{texts.loading}</p>;
  if (screen.kind === "asking") return <ResumeQuestion answer={screen.answer} />;
  if (screen.kind === "answering") return <Respond key={turns} connection={screen} show={show} />;
  if (screen.kind === "reading") return <Review key={turns} connection={screen} show={show} />;
  if (screen.kind === "ended") {
    const isNews = screen.ending === "completed" && screen.wasUnconfirmed;
    return <Notice kind={isNews ? "received" : screen.ending} response={screen} show={show} />;
  }
  if (screen.kind === "failed") return <Notice kind="failed" show={show} />;
  const { reason, opensAt, hasKeptAnswers } = screen;
  const kind = reason === "answered" ? "completed" : reason;
  return <Notice kind={kind} opensAt={opensAt} hasKeptAnswers={hasKeptAnswers} show={show} />;
}
