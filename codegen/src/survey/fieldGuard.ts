export type Field = HTMLInputElement | HTMLTextAreaElement;

interface Held {
  field: Field;
  text: string;
  caret: number | null;
  isUnread: () => boolean;
}

/**
 * Keeps text in its field until the model has read it. Rendering a question again, as after a host
 * page's `setVariable`, resets the field to the model's value.
 */
export class FieldGuard {
  private held: Held | undefined;
  private frame = 0;

  /** `onRemoval` is for a field that was taken off the page with its text. */
  constructor(
    private readonly onRemoval: () => void,
    signal: AbortSignal,
  ) {
    // These can come between a render and the next frame.
    for (const type of ["keydown", "beforeinput", "blur"])
      document.addEventListener(type, () => this.restore(), { capture: true, signal });
    // Any other input is the respondent's own change.
    document.addEventListener("input", () => (this.held = undefined), { capture: true, signal });
    document.addEventListener("focusout", () => (this.held = undefined), { signal });
    signal.addEventListener("abort", () => (this.held = undefined));
  }

  hold(field: Field, isUnread: () => boolean): void {
    this.held = { field, text: field.value, caret: field.selectionStart, isUnread };
    this.watch();
  }

  restore(): void {
    if (!this.held?.isUnread()) {
      this.held = undefined;
      return;
    }
    const { field, text, caret } = this.held;
    if (!field.isConnected) {
      this.held = undefined;
      this.onRemoval();
    } else if (field.value !== text) {
      field.value = text;
      if (caret !== null) field.setSelectionRange(caret, caret);
    }
  }

  private watch(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      this.restore();
      if (this.held) this.watch();
    });
  }
}
