import type { ConnectedResponse, Connection } from "@formgate/client/survey";

/** Whether the answers from an earlier visit are this person's. */
export interface Asking {
  kind: "asking";
  answer: (isTheirs: boolean) => void;
}

export type Screen = Connection | Asking | { kind: "failed" };

export type Load = (confirmResume: () => Promise<boolean>) => Promise<Screen>;

/** Turns to another screen, once that is ready. */
export type Show = (next: Promise<Screen>) => void;

export function startAgain(response: ConnectedResponse): void {
  void response.forget().then(() => location.reload());
}
