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
  if (LAYOUT_TAG.test(html) || !/[<\n]/.test(html)) return sanitizeHtml(html);
  // One block, or the closing page would give each link and bold word a line of its own.
  const spaces = /<br\b/i.test(html) ? "normal" : "pre-line";
  return sanitizeHtml(`<div style="white-space: ${spaces}">${html}</div>`);
}

// Any tag but those that stand within a line.
const LAYOUT_TAG = /<(?!(a|b|i|u|s|em|strong|span|small|sub|sup|code|mark|img|br)[\s/>])[a-z]/i;
// Tags that need no end, and those that authors leave open.
const OPEN_TAG = /^(br|wbr|hr|img|source|track|col|p|div|[uod]l|li|d[td]|t[rdh]|h[1-6]|[biu])$/;

/** Authors write `<shop@example.com>` and `<your name>` as text. A browser would hide them as tags. */
function escapeStrayBrackets(template: string): string {
  const closed = new Set(template.toLowerCase().match(/(?<=<\/)[^\s<>]+/g));
  const isTag = (name: string, attributes: string): boolean =>
    closed.has(name) ||
    OPEN_TAG.test(name) ||
    (/^[a-z\d]+$/.test(name) && attributes.includes("="));
  return template.replace(/<([a-z][^\s/<>]*)([^<>]*)/gi, (found, name: string, rest: string) =>
    isTag(name.toLowerCase(), rest) ? found : `&lt;${name}${rest}`,
  );
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
