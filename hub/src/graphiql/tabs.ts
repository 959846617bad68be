import create from "./examples/create.graphql?raw";
import startExport from "./examples/export.graphql?raw";
import forms from "./examples/forms.graphql?raw";
import open from "./examples/open.graphql?raw";
import signIn from "./examples/sign-in.graphql?raw";
import submissions from "./examples/submissions.graphql?raw";
import watch from "./examples/watch.graphql?raw";

interface Tab {
  query: string;
  variables?: string;
}

const tab = (query: string, variables?: object): Tab => ({
  query,
  variables: variables && JSON.stringify(variables, null, 2),
});

export function exampleTabs({ id, code } = { id: "", code: "" }): Tab[] {
  return [
    tab(forms),
    tab(create),
    tab(open, { formCode: code }),
    tab(submissions, { formId: id }),
    tab(watch, { formId: id }),
    tab(startExport, { formId: id }),
    tab(signIn, { email: "", password: "" }),
  ];
}
