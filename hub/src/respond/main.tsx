import type { ReactNode } from "react";
import { client, mount } from "../page";
import "../style/theme.css";
import { formCode } from "./mode";
import { Notice } from "./Notice";
import { openForm } from "./open";
import { Respond } from "./Respond";
import "./respond.css";

async function load(): Promise<ReactNode> {
  try {
    const opening = await openForm(client, formCode);
    if (opening.kind !== "open") return <Notice {...opening} />;
    document.title = opening.survey.processedTitle || document.title;
    return <Respond {...opening} />;
  } catch (error) {
    console.error(error);
    return <Notice kind="failed" />;
  }
}

void load().then(mount);
