/** Translates between what the address says about a form's responses and what the API takes. */
import type {
  AnswerCondition,
  ReviewStatus,
  SubmissionFilter,
  SubmissionPhase,
  SubmissionSort,
  SubmissionViewFieldsFragment,
  TestResponses,
  ViewSettingsInput,
} from "@formgate/client";
import { isJsonObject } from "../../survey/json";
import { BROWSER_TIME_ZONE } from "../../ui/format";
import { isComplete, OPERATORS } from "./operators";

export const UNFILTERED = {
  search: "",
  show: "answered",
  /** Whether summaries and exports count "all" that is shown, or only the completed among it. */
  counts: "completed",
  from: "",
  to: "",
  /** Of those days. Only a view that was saved elsewhere has another than the browser's. */
  zone: BROWSER_TIME_ZONE,
  tests: "EXCLUDE",
  /** Collection statuses, with commas between them. */
  status: "",
  /** Review statuses, likewise. */
  review: "",
  submitter: "",
  /** A version's id. */
  version: "",
  /** Answer conditions, as JSON. */
  where: "",
  /** What a view that was saved through the API filters by and the Hub has no control for. */
  also: "",
};
export const UNSORTED = { sort: "CREATED_AT", question: "", direction: "DESC" };
/** `view` and `revision` name the saved view that the rest began as. */
export const DEFAULTS = { ...UNFILTERED, ...UNSORTED, columns: "", view: "", revision: "" };

export type Address = typeof DEFAULTS;
export type ChangeAddress = (
  changes: Partial<Address> | ((current: Address) => Partial<Address>),
) => void;

const STARTED: SubmissionPhase[] = ["ACTIVE", "COMPLETED", "CLOSED", "LAPSED"];
const EVERY_PHASE: SubmissionPhase[] = ["PENDING", ...STARTED];

type Shown = Pick<SubmissionFilter, "phases" | "isStarted" | "isFlagged">;

export const SHOWN: ({ value: string; label: string } & Shown)[] = [
  { value: "answered", label: "With answers", isStarted: true },
  { value: "completed", label: "Completed", phases: ["COMPLETED"] },
  { value: "flagged", label: "Flagged", isFlagged: true },
  { value: "unflagged", label: "Completed, not flagged", phases: ["COMPLETED"], isFlagged: false },
  { value: "active", label: "In progress", phases: ["ACTIVE"] },
  { value: "closed", label: "Closed", phases: ["CLOSED"] },
  { value: "opened", label: "Opened or prefilled", phases: ["PENDING"] },
  { value: "all", label: "Everything" },
];

export interface Selection {
  search: string | null;
  filter: SubmissionFilter;
}

/** Choosing "Everything" asks for everything, in summaries and exports too. */
export function withShown(show: string): Pick<Address, "show" | "counts"> {
  return { show, counts: show === "all" ? "all" : UNFILTERED.counts };
}

/** Without that, summaries and exports have only the completed responses that a filter selects. */
export function namesPhases({ phases, collectionStatuses }: SubmissionFilter): boolean {
  return Boolean(phases ?? collectionStatuses);
}

/** Whether `counts` makes a difference, which it doesn't once another filter names phases. */
export function canCountMore(address: Address): boolean {
  return !namesPhases(selectionOf({ ...address, counts: UNFILTERED.counts }).filter);
}

/** The grid, the summary and the export all take this, so that they agree. */
export function selectionOf(address: Address): Selection {
  const { phases, isStarted, isFlagged } = SHOWN.find(({ value }) => value === address.show) ?? {};
  const also = parsed(address.also);
  return {
    search: address.search || null,
    filter: {
      phases: phases ?? (address.counts === "all" ? EVERY_PHASE : undefined),
      isStarted,
      isFlagged,
      tests: address.tests as TestResponses,
      created:
        address.from || address.to
          ? { from: address.from || null, to: address.to || null, timeZone: address.zone }
          : undefined,
      answers: conditionsOf(address).filter(isComplete),
      collectionStatuses: address.status ? codesIn(address.status) : undefined,
      reviewStatuses: address.review ? (codesIn(address.review) as ReviewStatus[]) : undefined,
      submitter: address.submitter.trim() || undefined,
      versionId: address.version || undefined,
      ...(isJsonObject(also) && also),
    },
  };
}

export function codesIn(list: string): string[] {
  return [...new Set(list.split(",").filter(Boolean))];
}

export function isFiltered(address: Address): boolean {
  return Object.entries(UNFILTERED).some(([key, value]) => address[key as keyof Address] !== value);
}

export function conditionsOf({ where }: Address): AnswerCondition[] {
  return listIn(where).filter(
    (item): item is AnswerCondition =>
      isJsonObject(item) &&
      typeof item.question === "string" &&
      typeof item.operator === "string" &&
      Object.hasOwn(OPERATORS, item.operator),
  );
}

export function withConditions(conditions: AnswerCondition[]): Pick<Address, "where"> {
  return { where: conditions.length > 0 ? JSON.stringify(conditions) : "" };
}

export function sortOf({ sort, question, direction }: Address): Required<SubmissionSort> {
  return { by: sort, question: question || null, direction } as Required<SubmissionSort>;
}

export function withSort({ by, question, direction = "ASC" }: SubmissionSort): typeof UNSORTED {
  return { sort: by, question: question ?? "", direction };
}

/** Null until someone chooses. */
export function columnsOf({ columns }: Address): string[] | null {
  return columns ? [...new Set(listIn(columns).filter((name) => typeof name === "string"))] : null;
}

export function withColumns(columns: string[] | null): Pick<Address, "columns"> {
  return { columns: columns ? JSON.stringify(columns) : "" };
}

export function settingsOf(address: Address): ViewSettingsInput {
  return { ...selectionOf(address), sort: sortOf(address), columns: columnsOf(address) };
}

export function addressOf(view: SubmissionViewFieldsFragment): Address {
  const { phases, isStarted, isFlagged, tests, created, ...more } = view.filter as SubmissionFilter;
  const { answers, collectionStatuses, reviewStatuses, submitter, versionId, ...rest } = more;
  const countsAll = areSame(phases, EVERY_PHASE);
  // Views from the first release spell "With answers" as its phases, without asking to count them.
  const wanted: Shown = areSame(phases, STARTED)
    ? { isStarted: isStarted ?? true, isFlagged }
    : { phases: countsAll ? undefined : phases, isStarted, isFlagged };
  const shown = SHOWN.find(
    (choice) =>
      choice.isStarted === wanted.isStarted &&
      choice.isFlagged === wanted.isFlagged &&
      areSame(choice.phases, wanted.phases),
  );
  const also = JSON.stringify(shown ? rest : { phases, isStarted, isFlagged, ...rest });
  return {
    search: view.search ?? "",
    show: shown?.value ?? "all",
    counts: shown && countsAll ? "all" : UNFILTERED.counts,
    from: created?.from ?? "",
    to: created?.to ?? "",
    zone: created ? (created.timeZone ?? "UTC") : UNFILTERED.zone,
    tests: tests ?? UNFILTERED.tests,
    status: collectionStatuses?.join() ?? "",
    review: reviewStatuses?.join() ?? "",
    submitter: submitter ?? "",
    version: versionId ?? "",
    also: also === "{}" ? "" : also,
    // One order of keys and no nulls, so that equal conditions make equal addresses.
    ...withConditions(
      (answers ?? []).map(({ question, operator, value }) => ({
        question,
        operator,
        value: value ?? undefined,
      })),
    ),
    ...withSort(view.sort as SubmissionSort),
    ...withColumns(view.columns),
    view: view.id,
    revision: String(view.revision),
  };
}

function areSame(one: Shown["phases"], other: Shown["phases"]): boolean {
  return one?.toSorted().join() === other?.toSorted().join();
}

function listIn(text: string): unknown[] {
  const value = parsed(text);
  return Array.isArray(value) ? value : [];
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
