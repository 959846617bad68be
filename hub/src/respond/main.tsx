import type { ReactNode } from "react";
import { client, mount } from "../page";
import "../style/theme.css";
import { Notice } from "./Notice";
import { openForm } from "./open";
import { Respond } from "./Respond";
import "./respond.css";

const formCode = location.pathname.split("/").findLast(Boolean) ?? "";

async function load(): Promise<ReactNode> {
  try {
    const opening = await openForm(client, formCode);
    if (opening.kind !== "open") return <Notice kind={opening.kind} formCode={formCode} />;
    document.title = opening.survey.processedTitle || document.title;
    return <Respond formCode={formCode} {...opening} />;
  } catch (error) {
    console.error(error);
    return <Notice kind="failed" formCode={formCode} />;
  }
}

void load().then(mount);
