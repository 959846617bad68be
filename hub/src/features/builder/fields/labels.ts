import type { Holder } from "../definition/holders";

const LABELS: Record<string, string> = {
  isRequired: "Required",
  visibleIf: "Show only if",
  requiredIf: "Require only if",
  enableIf: "Allow changes only if",
  screenOutIf: "Screen people out if",
  defaultValue: "Default answer",
  completedHtml: "Message after submitting",
  completeText: "Text of the submit button",
  navigateToUrl: "Go to this address afterwards",
  showProgressBar: "Show a progress bar",
  showPreviewBeforeComplete: "Let people review their answers",
  showQuestionNumbers: "Question numbers",
  showTOC: "Show a table of contents",
  showOtherItem: "Offer “Other”, with a text field",
  showNoneItem: "Offer “None”",
  choicesOrder: "Order of the choices",
  minSelectedChoices: "Fewest choices",
  maxSelectedChoices: "Most choices",
  multiSelect: "Allow several",
  maxLength: "Most characters",
  minLength: "Fewest characters",
  min: "Lowest",
  max: "Highest",
  minValue: "Lowest",
  maxValue: "Highest",
  minCount: "Fewest",
  maxCount: "Most",
  rateMin: "From",
  rateMax: "To",
  rateType: "Shown as",
  rateValues: "Points",
  minRateDescription: "Label at the low end",
  maxRateDescription: "Label at the high end",
  labelTrue: "Label for yes",
  labelFalse: "Label for no",
  eachRowRequired: "Require every row",
  rowCount: "Rows at first",
  minRowCount: "Fewest rows",
  maxRowCount: "Most rows",
  panelCount: "Entries at first",
  minPanelCount: "Fewest entries",
  maxPanelCount: "Most entries",
  addPanelText: "Text of the add button",
  templateTitle: "Title of each entry",
  allowMultiple: "Allow several files",
  acceptedTypes: "Accepted endings, such as .pdf,.png",
  maxSize: "Largest file, in bytes",
  html: "Text, as HTML",
  imageLink: "Image or video",
  altText: "Description for those who can't see it",
  items: "Fields",
  validators: "Checks",
  triggers: "Rules",
  regex: "Regular expression",
  gotoName: "Skip to",
  setToName: "Answer to set",
  fromName: "Answer to copy",
  setValue: "Value",
  runExpression: "Calculation",
  includeIntoResult: "Store it with the response",
  dataList: "Take the choices from a data list",
  choicesFromQuestion: "Take the choices from a question",
  valueName: "Store the answer under another name",
  clearIfInvisible: "Clear the answer once it is hidden",
  requiredErrorText: "Message if it isn't answered",
  setValueExpression: "Calculation that sets the answer",
  defaultValueExpression: "Calculation of the default answer",
  minValueExpression: "Calculation of the lowest",
  maxValueExpression: "Calculation of the highest",
  minErrorText: "Message if it is too low",
  maxErrorText: "Message if it is too high",
  startWithNewLine: "Start on a new line",
  state: "Folding",
  colCount: "Number of columns",
  showCommentArea: "Offer a field for a comment",
  showSelectAllItem: "Offer “Select all”",
  allowClear: "Let people clear their choice",
  showLabel: "Show the labels",
  valueTrue: "Stored value for yes",
  valueFalse: "Stored value for no",
  rateStep: "Step",
  rowOrder: "Order of the rows",
  questionOrder: "Order of the questions",
  eachRowUnique: "Allow each column only once",
  transposeData: "Swap rows and columns",
  templateDescription: "Description of each entry",
  templateVisibleIf: "Show an entry only if",
  allowAddPanel: "Let people add entries",
  allowRemovePanel: "Let people remove entries",
  removePanelText: "Text of the remove button",
  resetValueIf: "Clear the answer if",
  setValueIf: "Set the answer if",
  choicesVisibleIf: "Show a choice only if",
  choicesEnableIf: "Allow a choice only if",
  rowsVisibleIf: "Show a row only if",
  columnsVisibleIf: "Show a column only if",
  choicesByUrl: "Take the choices from a web address",
  completedHtmlOnCondition: "Messages after submitting that depend on answers",
  navigateToUrlOnCondition: "Addresses afterwards that depend on answers",
  completedBeforeHtml: "Message for those who have answered before",
  loadingHtml: "Message while loading",
  templateElements: "Questions of each entry",
  detailElements: "Questions under each row",
  maskType: "Input mask",
  maskSettings: "Settings of the input mask",
  locale: "Language",
  clearInvisibleValues: "Clear answers once they are hidden",
};

/** "maxTextLength" as "Max text length". */
export function inWords(name: string): string {
  const words = name.replace(
    /(?<=[a-z])[A-Z]|-/g,
    (mark) => ` ${mark === "-" ? "" : mark.toLowerCase()}`,
  );
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** One of what a list's label names. */
export function nounOf(label: string): string {
  return label.toLowerCase().replace(/s$/, "");
}

export function labelFor({ type }: Holder, name: string): string {
  if (type.endsWith("validator") && name === "text") return "Message if it fails";
  if (name === "expression")
    return type.endsWith("trigger")
      ? "If"
      : type.endsWith("validator")
        ? "Accept only if"
        : "Calculation";
  if (name === "rows" && type === "comment") return "Lines";
  return propertyLabel(name);
}

/** What the builder calls a SurveyJS property. */
export function propertyLabel(name: string): string {
  return LABELS[name] ?? inWords(name);
}
