import {
  createClient,
  CreateFormDocument,
  FormgateError,
  JobProgressDocument,
  PublishFormDocument,
  SaveSubmissionDocument,
  StartExportDocument,
  unwrap,
  ViewerDocument,
  type JobStatus,
} from "@formgate/client";

export async function run(
  url: string,
  email: string,
  password: string,
  webSocket: unknown,
): Promise<object> {
  const client = createClient({ url, webSocket });
  // The server then refuses the access token that the client holds.
  const spoilToken = () => Object.assign(client.session.current ?? {}, { accessToken: "spoiled" });
  const codeOf = (error: unknown) => (error instanceof FormgateError ? error.code : error);
  const signedOut = await client.request(ViewerDocument, {}).catch(codeOf);

  await client.session.signIn({ email, password });
  const renewed = await Promise.all([client.session.refresh(), client.session.refresh()]);
  spoilToken();

  const definition = { elements: [{ type: "text", name: "dish" }] };
  const created = await client.request(CreateFormDocument, { input: { name: "Lunch", definition } });
  const { id, code } = unwrap(created.createForm, "form");
  await client.request(PublishFormDocument, { input: { id } });
  await client.request(SaveSubmissionDocument, {
    input: { formCode: code, answers: { dish: "soup" }, complete: true },
  });

  const started = await client.request(StartExportDocument, { input: { formId: id, format: "CSV" } });
  spoilToken();
  let status: JobStatus | undefined;
  let csv: string | undefined;
  const job = { id: unwrap(started.startExport, "job").id };
  for await (const { jobProgress } of client.subscribe(JobProgressDocument, job)) {
    status = jobProgress.status;
    if (jobProgress.downloadUrl) csv = await (await fetch(jobProgress.downloadUrl)).text();
  }

  // @ts-expect-error The documents are typed: a form needs a definition.
  const invalid = await client.request(CreateFormDocument, { input: { name: "x" } }).catch(codeOf);
  return { signedOut, renewed: renewed.map(Boolean), status, csv, invalid };
}
