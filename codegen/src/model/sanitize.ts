import DOMPurify, { type DOMPurify as Purifier } from "dompurify";

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** Whether a file answer may be offered as a download: a web address, or the file itself. */
export function isFileUrl(url: string): boolean {
  return isWebUrl(url) || /^data:/i.test(url);
}

// Made on first use, since an app that renders on a server imports this where there is no DOM.
let purifier: Purifier | undefined;

/** An instance of our own, so that the hook does not reach other users of the library. */
function newPurifier(): Purifier {
  const own = DOMPurify();
  own.addHook("afterSanitizeAttributes", (element) => {
    const href = element.getAttribute("href");
    if (href === null) return;
    if (isWebUrl(href)) {
      element.setAttribute("target", "_blank");
      element.setAttribute("rel", "noopener noreferrer");
    } else {
      element.removeAttribute("href");
    }
  });
  return own;
}

export function sanitizeHtml(html: string): string {
  purifier ??= newPurifier();
  return purifier.sanitize(html, {
    USE_PROFILES: { html: true },
    // These run no script, but could restyle or cover the page around the form, or ask for a password.
    FORBID_TAGS: ["style", "form", "input", "button", "select", "textarea", "dialog"],
    FORBID_ATTR: ["popover"],
    SANITIZE_NAMED_PROPS: true,
  });
}

/**
 * Fills in an author's `{placeholders}` and sanitizes the result. SurveyJS would insert answers
 * as markup, and after its own sanitizing hook has run; here they stay text.
 */
export function renderHtml(template: string, resolve: (placeholder: string) => string): string {
  const html = escapeStrayBrackets(template.trim()).replace(/\{[^{}:]+\}/g, (found) =>
    escapeHtml(resolve(found)),
  );
  const keepsLines = html.includes("\n") && !LAYOUT_TAG.test(html);
  return sanitizeHtml(keepsLines ? `<div style="white-space: pre-line">${html}</div>` : html);
}

// Without any of these, the author has laid the text out with line breaks.
const LAYOUT_TAG = /<(?!(a|b|i|u|s|em|strong|span|small|sub|sup|code)[\s>])[a-z]/i;

/** Authors write `<shop@example.com>` and `<your name>` as text. A browser would hide them as tags. */
function escapeStrayBrackets(template: string): string {
  const closed = new Set(template.toLowerCase().match(/(?<=<\/)[^\s<>]+/g));
  const isTag = (name: string): boolean =>
    closed.has(name) ||
    (/^[a-z][a-z\d]*$/.test(name) && !(document.createElement(name) instanceof HTMLUnknownElement));
  return template.replace(/<([a-z][^\s/<>]*)/gi, (found, name: string) =>
    isTag(name.toLowerCase()) ? found : `&lt;${name}`,
  );
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
