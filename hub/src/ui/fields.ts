/** Most fields are required, so it is the optional ones that say so. */
export const REQUIRED = { required: true, withAsterisk: false };

export const NEW_PASSWORD = {
  ...REQUIRED,
  autoComplete: "new-password",
  description:
    "At least 8 characters with a capital, a small letter, a digit and a symbol, or a phrase of 16 or more characters.",
};

const LATEST: Record<string, string | undefined> = {
  date: "9999-12-31",
  month: "9999-12",
  week: "9999-W52",
  "datetime-local": "9000-01-01T00:00",
};

/** An input's type, with a bound for dates. Without one, a year takes the hour's digits too. */
export function inputOfType(type: string): { type: string; max?: string } {
  return { type, max: LATEST[type] };
}

/** For a moment of our own time, so that a year typed as 26 is refused. */
export const DAY_AND_TIME = { ...inputOfType("datetime-local"), min: "1970-01-01T00:00" };

/** A longer list is slow to open, and is searched rather than read. */
export const MOST_OPTIONS = 100;
