import type { UserError } from "@formgate/client";
import type { SurveyModel } from "survey-core";
import { client } from "../../../page";
import { applyEdits, editsBetween, type Edit } from "../../../respond/edits";
import { showInPlace } from "../../../respond/objections";
import type { JsonObject } from "../../../survey/json";
import { createSurvey } from "../../../survey/model";
import { placesIn } from "../../../survey/places";
import { describeProblem } from "../detail/reading";
import { findAttachment } from "../files/attachments";
import { memberLists } from "../lists";

/** Staff get every page at once, with no clock, and save with the Hub's buttons. */
const FOR_STAFF = {
  questionsOnPageMode: "singlePage",
  firstPageIsStartPage: false,
  showNavigationButtons: false,
  showProgressBar: false,
  showTOC: false,
  showTitle: false,
  showTimer: false,
  autoAdvanceEnabled: false,
  autoFocusFirstQuestion: false,
  cookieName: "",
  widthMode: "responsive",
};

/** A form as staff fill it in. The server checks it, so that unfinished answers can be saved. */
export class Sheet {
  readonly survey: SurveyModel;
  private stored: JsonObject = {};
  // Loading can reshape answers or add to them, and that is nobody's edit.
  private loaded: unknown = {};

  /** Without a response to upload to, files stay inside the answers. */
  constructor(definition: JsonObject, submissionId?: string) {
    const own = Object.entries(definition).filter(([key]) => !Object.hasOwn(FOR_STAFF, key));
    this.survey = createSurvey(
      // These come last, since SurveyJS has older names for some of them.
      { ...Object.fromEntries(own), ...FOR_STAFF },
      {
        lists: memberLists(),
        files: {
          resolve: async (content) => (await findAttachment(content))?.downloadUrl,
          upload: submissionId
            ? (file, question) => client.upload(file, { submissionId, question })
            : undefined,
        },
      },
    );
    this.survey.onCompleting.add((_, options) => (options.allow = false));
  }

  /** Shows stored answers, with these edits on top. */
  load(stored: JsonObject, edits: Edit[] = []): void {
    this.stored = stored;
    this.survey.data = structuredClone(stored);
    this.loaded = structuredClone(this.survey.data);
    if (edits.length > 0) this.survey.data = structuredClone(applyEdits(stored, edits));
  }

  edits(): Edit[] {
    return editsBetween(this.survey, this.loaded, structuredClone(this.survey.data));
  }

  /** What to save. It also takes away the errors of the save before. */
  answers(): JsonObject {
    const questions = [...placesIn(this.survey.getAllQuestions())].map(([question]) => question);
    if (questions.some((question) => question.isUploading))
      throw new Error("A file is still being uploaded. Save again when it is there.");
    for (const question of questions) question.errors = [];
    return applyEdits(this.stored, this.edits());
  }

  /** Puts the server's errors about answers at their questions, and throws them by title. */
  refuse(errors: readonly UserError[]): void {
    const own = errors.filter(({ path }) => path[0] === "answers");
    if (own.length === 0) return;
    showInPlace(this.survey, own);
    const answers = this.survey.data as JsonObject;
    const lines = own.map(({ path, message }) =>
      describeProblem(this.survey, answers, path.slice(1), message),
    );
    throw new Error(["Nothing was saved.", ...lines].join("\n"));
  }
}
