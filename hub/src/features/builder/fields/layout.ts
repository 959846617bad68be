/** Which properties come first. The rest of what SurveyJS knows is under "More settings". */
import type { JsonObject } from "../../../survey/json";
import { COLUMN, isA, type Holder } from "../definition/holders";

const CHOICES = ["choices", "showOtherItem", "showNoneItem"];
const COUNTS = ["minSelectedChoices", "maxSelectedChoices"];

const OWN: Record<string, string[]> = {
  survey: [
    "logo",
    "completedHtml",
    "showProgressBar",
    "showPreviewBeforeComplete",
    "showQuestionNumbers",
  ],
  text: ["placeholder", "min", "max", "maxLength"],
  comment: ["placeholder", "maxLength"],
  multipletext: ["items"],
  multipletextitem: ["inputType"],
  radiogroup: CHOICES,
  checkbox: [...CHOICES, ...COUNTS],
  dropdown: [...CHOICES, "dataList"],
  tagbox: [...CHOICES, ...COUNTS, "dataList"],
  ranking: ["choices"],
  imagepicker: ["choices", "multiSelect", "showLabel"],
  boolean: ["labelTrue", "labelFalse"],
  rating: [
    "rateType",
    "rateValues",
    "rateMin",
    "rateMax",
    "minRateDescription",
    "maxRateDescription",
  ],
  slider: ["min", "max", "step"],
  matrix: ["rows", "columns", "eachRowRequired"],
  matrixdropdown: ["rows", "columns"],
  matrixdynamic: ["columns", "rowCount", "minRowCount", "maxRowCount"],
  paneldynamic: ["templateTitle", "panelCount", "minPanelCount", "maxPanelCount", "addPanelText"],
  file: ["allowMultiple", "acceptedTypes", "maxSize"],
  expression: ["expression", "displayStyle"],
  html: ["html"],
  image: ["imageLink", "altText"],
  calculatedvalue: ["name", "expression", "includeIntoResult"],
  numericvalidator: ["minValue", "maxValue"],
  textvalidator: ["minLength", "maxLength"],
  answercountvalidator: ["minCount", "maxCount"],
  regexvalidator: ["regex", "caseInsensitive"],
  expressionvalidator: ["expression"],
  skiptrigger: ["gotoName"],
  setvaluetrigger: ["setToName", "setValue"],
  copyvaluetrigger: ["fromName", "setToName"],
  runexpressiontrigger: ["setToName", "runExpression"],
};

interface Layout {
  content: string[];
  logic: string[];
}

export function layoutOf(holder: Holder): Layout {
  const own = OWN[holder.cellType ?? holder.type] ?? [];
  const rules = ["visibleIf", "requiredIf", "validators"];
  const titled = ["title", "description"];
  if (holder.type === "survey")
    return { content: [...titled, ...own], logic: ["triggers", "screenOutIf", "calculatedValues"] };
  if (isA(holder, "surveyvalidator")) return { content: [...own, "text"], logic: [] };
  if (isA(holder, "surveytrigger")) return { content: ["expression", ...own], logic: [] };
  if (isA(holder, "calculatedvalue")) return { content: own, logic: [] };
  if (isA(holder, "page", "panel")) return { content: titled, logic: ["visibleIf", "name"] };
  if (isA(holder, "html", "image")) return { content: own, logic: ["visibleIf", "name"] };
  if (isA(holder, "expression"))
    return { content: [...titled, ...own], logic: ["visibleIf", "name"] };
  if (isA(holder, COLUMN, "multipletextitem"))
    return { content: ["title", "cellType", ...own, "isRequired"], logic: [...rules, "name"] };
  return { content: [...titled, ...own, "isRequired"], logic: [...rules, "defaultValue", "name"] };
}

/** The entries of the menu that adds to such a list, by the class of what each adds. */
export const ADDITIONS: Record<string, Record<string, [label: string, starter: JsonObject]>> = {
  validators: {
    numericvalidator: ["A number in a range", { type: "numeric" }],
    textvalidator: ["Length of the text", { type: "text" }],
    emailvalidator: ["An email address", { type: "email" }],
    regexvalidator: ["A pattern", { type: "regex" }],
    answercountvalidator: ["Number of choices", { type: "answercount" }],
    expressionvalidator: ["A condition", { type: "expression" }],
  },
  triggers: {
    skiptrigger: ["Skip to a question", { type: "skip" }],
    completetrigger: ["End the form", { type: "complete" }],
    setvaluetrigger: ["Set an answer", { type: "setvalue" }],
    copyvaluetrigger: ["Copy an answer", { type: "copyvalue" }],
    runexpressiontrigger: ["Calculate an answer", { type: "runexpression" }],
  },
};
