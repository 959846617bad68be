// { now, variables, expressions } -> what survey-core makes of each expression.
import { copy, core, load, reply, request } from "./model.js";

const survey = load({ elements: [{ type: "text", name: "missing" }] });
const properties = { survey, context: survey.getValueGetterContext() };

reply(
  request.expressions.map((text) => {
    const runner = new core.ExpressionRunner(text);
    if (!runner.canRun()) return { parses: false };
    try {
      return { parses: true, value: runner.runValues(copy(request.variables), properties) ?? null };
    } catch {
      return { parses: true, throws: true };
    }
  }),
);
