export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Milliseconds to wait after failures in a row; jittered, so that clients don't return as one. */
export function backoff(failures: number): number {
  return Math.min(500 * 2 ** failures, 15_000) * (0.5 + Math.random() / 2);
}
