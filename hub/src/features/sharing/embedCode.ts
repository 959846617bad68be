import type { FormFieldsFragment } from "@formgate/client";

/** The script finds its own frame, so a page can hold several forms. */
export function embedCode({ url, name }: FormFieldsFragment): string {
  // The browser escapes the attributes.
  const frame = Object.assign(document.createElement("iframe"), { src: url, title: name });
  frame.setAttribute("style", "display: block; width: 100%; height: 600px; border: 0");
  return `<div>
  ${frame.outerHTML}
  <script>
    (() => {
      const frame = document.currentScript.parentElement.querySelector("iframe");
      addEventListener("message", ({ source, data }) => {
        if (source !== frame.contentWindow) return;
        if (data?.type === "formgate:resize") frame.style.height = data.height + "px";
        if (data?.type === "formgate:scroll") frame.scrollIntoView();
      });
    })();
  </script>
</div>`;
}
