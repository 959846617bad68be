import { createBrowserRouter, Navigate } from "react-router";
import { FormLayout } from "../features/forms/FormLayout";
import { FormsPage } from "../features/forms/FormsPage";
import { SettingsPage } from "../features/forms/SettingsPage";
import { loadSession, SessionGate } from "../features/sessions/SessionGate";
import { Loading } from "../ui/Loaded";
import { Crash, NotFound } from "./Fallbacks";
import { Shell } from "./Shell";

// Screens that are seldom used, or need SurveyJS, charts or the code editor, load on demand.
const newForm = async () => (await import("../features/forms/NewFormPage")).NewFormPage;
const editor = async () => (await import("../features/editor/EditorPage")).EditorPage;
const submissions = async () =>
  (await import("../features/submissions/SubmissionsPage")).SubmissionsPage;
const submission = async () =>
  (await import("../features/submissions/SubmissionPage")).SubmissionPage;
const summary = async () => (await import("../features/summaries/SummaryPage")).SummaryPage;
const jobs = async () => (await import("../features/jobs/JobsPage")).JobsPage;
const webhooks = async () => (await import("../features/webhooks/WebhooksPage")).WebhooksPage;
const webhook = async () => (await import("../features/webhooks/WebhookPage")).WebhookPage;
const mail = async () => (await import("../features/mail/MailPage")).MailPage;
const notifications = async () =>
  (await import("../features/notifications/NotificationsPage")).NotificationsPage;

const screens = [
  { index: true, Component: FormsPage },
  { path: "setup", element: <Navigate to="/" replace /> },
  { path: "forms/new", lazy: { Component: newForm } },
  {
    path: "forms/:formId",
    Component: FormLayout,
    children: [
      { index: true, element: <Navigate to="edit" replace /> },
      { path: "edit", lazy: { Component: editor } },
      { path: "responses", lazy: { Component: submissions } },
      { path: "responses/:submissionId", lazy: { Component: submission } },
      { path: "summary", lazy: { Component: summary } },
      { path: "notifications", lazy: { Component: notifications } },
      { path: "settings", Component: SettingsPage },
    ],
  },
  { path: "webhooks", lazy: { Component: webhooks } },
  { path: "webhooks/:webhookId", lazy: { Component: webhook } },
  { path: "mail", lazy: { Component: mail } },
  { path: "jobs", lazy: { Component: jobs } },
  { path: "*", Component: NotFound },
];

export const router = createBrowserRouter(
  [
    {
      loader: loadSession,
      shouldRevalidate: () => false,
      Component: SessionGate,
      HydrateFallback: Loading,
      ErrorBoundary: Crash,
      children: [{ Component: Shell, children: [{ ErrorBoundary: Crash, children: screens }] }],
    },
  ],
  { basename: new URL(document.baseURI).pathname.replace(/(.)\/$/, "$1") },
);
