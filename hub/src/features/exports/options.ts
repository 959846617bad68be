import type { ExportFormat, ExportOptions } from "@formgate/client";
import { BROWSER_TIME_ZONE } from "../../ui/format";

type Option = Exclude<keyof ExportOptions, "format" | "__typename"> | "columns";

const OF_A_TABLE: Option[] = [
  "profile",
  "headers",
  "values",
  "timeZone",
  "flattenLineBreaks",
  "includeAudience",
  "includeSetAsideAnswers",
  "columns",
];

export const FORMATS: Record<ExportFormat, { label: string; hint: string; options: Option[] }> = {
  CSV: {
    label: "CSV",
    hint: "Opens in any spreadsheet or statistics program.",
    options: [...OF_A_TABLE, "raw"],
  },
  XLSX: { label: "Excel", hint: "Numbers, dates and text keep their types.", options: OF_A_TABLE },
  SPSS: {
    label: "SPSS",
    hint: "Choices are codes, with variable and value labels.",
    options: [
      "profile",
      "locale",
      "timeZone",
      "flattenLineBreaks",
      "includeAudience",
      "includeSetAsideAnswers",
      "columns",
    ],
  },
  JSON: { label: "JSON", hint: "One object for each response.", options: OF_A_TABLE },
  PARQUET: {
    label: "Parquet",
    hint: "Typed columns, for R, pandas or a warehouse.",
    options: OF_A_TABLE,
  },
  CODEBOOK: {
    label: "Codebook",
    hint: "Describes each column and its codes. It holds no responses.",
    options: [
      "profile",
      "headers",
      "values",
      "locale",
      "includeAudience",
      "includeSetAsideAnswers",
      "columns",
    ],
  },
  SHOJI_CSV: {
    label: "Shoji CSV",
    hint: "The data for Crunch. It goes with the Shoji codebook.",
    options: ["headers", "timeZone", "raw", "flattenLineBreaks", "includeSetAsideAnswers"],
  },
  SHOJI_CODEBOOK: {
    label: "Shoji codebook",
    hint: "Describes the Shoji CSV to Crunch. It holds no responses.",
    options: ["headers", "locale", "includeSetAsideAnswers"],
  },
  FILES: {
    label: "Attached files (ZIP)",
    hint: "The files and signatures in the responses, with a list of whose each is.",
    options: ["includeSetAsideAnswers", "columns"],
  },
};

export const WITHOUT_REPORTING: string[] = ["CSV", "FILES"] satisfies ExportFormat[];

export const DEFAULT_OPTIONS: ExportOptions = {
  format: "CSV",
  profile: "DEFAULT",
  headers: "KEYS",
  values: "VALUES",
  locale: null,
  timeZone: BROWSER_TIME_ZONE,
  raw: false,
  flattenLineBreaks: false,
  includeAudience: false,
  includeSetAsideAnswers: false,
};

export function isCodebook(format: ExportFormat): boolean {
  return format === "CODEBOOK" || format === "SHOJI_CODEBOOK";
}

export function headersFor(
  format: ExportFormat,
): { value: ExportOptions["headers"]; label: string }[] {
  return [
    { value: "KEYS", label: "Question names" },
    format.startsWith("SHOJI")
      ? { value: "CRUNCH_ALIASES", label: "Crunch aliases" }
      : { value: "TITLES", label: "Question titles" },
  ];
}

/** Whether an option makes a difference to the file. */
export function applies(option: Option, chosen: ExportOptions): boolean {
  const { format, profile, headers, values } = chosen;
  if (format === "CODEBOOK" && profile === "ENDATIX") return option === "profile";
  if (option === "includeAudience" && profile === "ENDATIX") return false;
  const { options } = FORMATS[format];
  if (
    option === "locale" &&
    options.includes("values") &&
    (headers === "TITLES" || values === "LABELS")
  )
    return true;
  return options.includes(option);
}

/** What to send: a hidden option must not have its way, or get the export refused. */
export function inEffect(chosen: ExportOptions): ExportOptions {
  const read = <Name extends Exclude<Option, "columns">>(name: Name): ExportOptions[Name] =>
    (applies(name, chosen) ? chosen : DEFAULT_OPTIONS)[name];
  const headers = headersFor(chosen.format).find(({ value }) => value === read("headers"));
  return {
    format: chosen.format,
    profile: read("profile"),
    headers: headers?.value ?? "KEYS",
    values: read("values"),
    locale: read("locale")?.trim() || null,
    timeZone: read("timeZone"),
    raw: read("raw"),
    flattenLineBreaks: read("flattenLineBreaks"),
    includeAudience: read("includeAudience"),
    includeSetAsideAnswers: read("includeSetAsideAnswers"),
  };
}
