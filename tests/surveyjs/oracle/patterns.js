// { patterns, texts } -> for each pattern, whether each text matches; null if it is no pattern.
import { reply, request } from "./model.js";

reply(
  request.patterns.map(([source, flags]) => {
    try {
      const pattern = new RegExp(source, flags);
      return request.texts.map((text) => pattern.test(text));
    } catch {
      return null;
    }
  }),
);
