import { connectSurvey } from "@formgate/client/survey";
import { flushSync } from "react-dom";
import { client, mount } from "../page";
import "../style/theme.css";
import { HUB_THEME } from "../survey/theme";
import { reportHeightOf } from "./frame";
import { chooseLanguage } from "./language";
import { accessToken, formCode, isTest, linkToken } from "./mode";
import { Page } from "./Page";
import "./respond.css";
import "./frame.css";
import "./print.css";
import type { Load } from "./screens";
import { trackVisibleArea } from "./visibleArea";

const load: Load = (confirmResume) =>
  connectSurvey(client, {
    formCode,
    accessToken,
    linkToken,
    isTest,
    defaultTheme: HUB_THEME,
    prepare: chooseLanguage,
    confirmResume,
    flushSync,
    onSignOut: () => location.reload(),
  });

reportHeightOf(document.getElementById("root") as HTMLElement);
trackVisibleArea();
// Another link to the same form differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
mount(<Page load={load} />);
