import { FormgateError } from "../errors.js";
import {
  QuestionCustomModel,
  QuestionFileModel,
  QuestionSignaturePadModel,
  Serializer,
  type Question,
  type SurveyModel,
} from "survey-core";
import {
  fileFrom,
  inertDataUri,
  isDataUri,
  mediaTypeOf,
  PLAIN_IMAGE,
  toDataUri,
} from "./dataUris.js";

export interface StoredFile {
  content: string;
  downloadUrl: string;
}

export interface FileSource {
  /** A refusal shows at the question. After a transient error, the answer holds the file itself. */
  upload?: (file: File, question: string) => Promise<StoredFile>;
  /** The `downloadUrl` of the known upload with this address. Never the address itself. */
  resolve: (content: string) => string | undefined | Promise<string | undefined>;
}

type Locate = (content: unknown) => Promise<string | undefined>;

const locators = new WeakMap<object, Locate>();

/** How one choice of files went. */
export interface Upload {
  question: Question;
  refusals: string[];
}

const underWay = new WeakMap<SurveyModel, Set<Promise<Upload>>>();

/** Resolves once the files that are being uploaded are in their answers, or have been refused. */
export function uploadsFinished(survey: SurveyModel): Promise<Upload[]> {
  return Promise.all([...(underWay.get(survey) ?? [])]);
}

class FileQuestion extends QuestionFileModel {
  // SurveyJS drops a single file before it uploads the next, which the server may then refuse.
  override clear(uploadNext?: () => void): void {
    if (uploadNext) uploadNext();
    else super.clear();
  }

  protected override setValueFromResult(uploads: { file: File; content: string }[]): void {
    if (this.allowMultiple) super.setValueFromResult(uploads);
    else this.value = uploads.map(({ file: { name, type }, content }) => ({ name, type, content }));
  }

  // The server sends any other picture as plain bytes, which would show as a broken one.
  override canPreviewImage(file?: { type?: unknown; content?: unknown }): boolean {
    const type = isDataUri(file?.content) ? mediaTypeOf(file.content) : String(file?.type);
    return PLAIN_IMAGE.test(type) && super.canPreviewImage(file);
  }
}

/** Each stroke goes into the answer at once, so a reload loses none. Leaving the pad uploads it. */
class SignatureQuestion extends QuestionSignaturePadModel {
  private sent: unknown;

  protected override onBlurCore(event: FocusEvent): void {
    super.onBlurCore(event);
    if (this.isReadOnly || this.value === this.sent) return;
    const file = isDataUri(this.value) && signatureFile(this, this.value);
    if (!file) return;
    this.sent = this.value;
    this.uploadFiles([file]);
  }

  protected override setValueFromResult(result: unknown): void {
    // They may have drawn on meanwhile.
    if (this.value === this.sent) super.setValueFromResult(result);
  }

  protected override loadPreview(value: unknown): void {
    if (!value || isDataUri(value)) super.loadPreview(value);
    else this.drawUpload(value).catch(console.error);
  }

  private async drawUpload(content: unknown): Promise<void> {
    const url = await locators.get(this.survey)?.(content);
    if (!url) return;
    const reply = await fetch(url);
    if (!reply.ok) return;
    // The server doesn't send an SVG as one. Drawn as a picture, it runs no script.
    const picture = await toDataUri(new Blob([await reply.blob()], { type: this.getFormat() }));
    if (this.value === content) super.loadPreview(picture);
  }
}

Serializer.overrideClassCreator("file", () => new FileQuestion(""));
Serializer.overrideClassCreator("signaturepad", () => new SignatureQuestion(""));

// Where a file is kept is not the author's choice.
for (const type of ["file", "signaturepad"]) {
  const property = Serializer.findProperty(type, "storeDataAsText");
  property.defaultValue = type === "signaturepad";
  property.onSetValue = () => undefined;
}

export function signatureFile(question: Question, dataUri: string): File | undefined {
  return fileFrom(dataUri, `signature.${String(question.dataFormat)}`);
}

/** The name that the server knows. The one question inside a custom type has none of its own. */
export function uploadName(question: Question): string {
  const outer = question.parent;
  return outer instanceof QuestionCustomModel ? uploadName(outer) : question.name;
}

export function connectFiles(survey: SurveyModel, source: FileSource | undefined): void {
  const fresh = new Map<unknown, string>();
  const locate: Locate = async (content) =>
    typeof content === "string"
      ? ((await source?.resolve(content)) ?? fresh.get(content))
      : undefined;
  locators.set(survey, locate);
  const uploads = new Set<Promise<Upload>>();
  underWay.set(survey, uploads);

  const store = async (file: File, question: Question): Promise<string> => {
    try {
      const stored = await source?.upload?.(file, uploadName(question));
      if (!stored) return await toDataUri(file);
      fresh.set(stored.content, stored.downloadUrl);
      return stored.content;
    } catch (error) {
      if (error instanceof FormgateError && error.isTransient) return toDataUri(file);
      throw error;
    }
  };

  survey.onUploadFiles.add((_, { question, files, callback }) => {
    const refusals: string[] = [];
    const attempts = files.map((file) =>
      store(file, question).then(
        (content) => [{ file, content }],
        (error: unknown) => {
          refusals.push(`${file.name}: ${(error as Error).message}`);
          return [];
        },
      ),
    );
    const upload: Promise<Upload> = Promise.all(attempts).then((results) => {
      const stored = results.flat();
      if (stored.length > 0) callback(stored, refusals.length > 0 ? refusals : undefined);
      else callback("error", refusals);
      // Only now, since the callback lets a completion that was waiting begin.
      uploads.delete(upload);
      return { question, refusals };
    });
    uploads.add(upload);
  });

  survey.onDownloadFile.add((_, { content, callback }) => {
    const show = (url = ""): void => void callback("success", url);
    // Without an address, the file shows by its name alone.
    if (isDataUri(content)) show(inertDataUri(content));
    else locate(content).then(show, () => show());
  });
}
