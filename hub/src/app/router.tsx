import { createBrowserRouter, Navigate, type RouteObject } from "react-router";
import { audienceScreens } from "../features/audience/screens";
import { FormLayout, FormNeeds } from "../features/forms/FormLayout";
import { FORM_TABS } from "../features/forms/tabs";
import { LibraryLayout } from "../features/library/LibraryLayout";
import { PublicScreens } from "../features/sessions/PublicScreens";
import { loadServer, ROOT_ROUTE } from "../features/sessions/server";
import { SessionGate } from "../features/sessions/SessionGate";
import { ToForm } from "../features/sessions/ToForm";
import type { Permission } from "../features/sessions/viewer";
import { FirstWorkspaceTab, WorkspaceLayout } from "../features/tenants/WorkspaceLayout";
import { Loading } from "../ui/Loaded";
import { Crash, NotFound } from "./Fallbacks";
import { Home } from "./Home";
import { Needs } from "./Needs";
import { Root } from "./Root";
import { PLATFORM, SECTIONS, WORKSPACE_SECTIONS } from "./sections";
import { Shell } from "./Shell";

// Screens that are seldom used, or need SurveyJS, charts or the code editor, load on demand.
const newForm = async () => (await import("../features/forms/NewFormPage")).NewFormPage;
const formTrash = async () => (await import("../features/forms/TrashPage")).TrashPage;
const formSettings = async () => (await import("../features/forms/SettingsPage")).SettingsPage;
const libraryItems = async () => (await import("../features/library/ItemsPage")).ItemsPage;
const libraryItem = async () => (await import("../features/library/ItemPage")).ItemPage;
const dataLists = async () => (await import("../features/lists/ListsPage")).ListsPage;
const dataList = async () => (await import("../features/lists/ListPage")).ListPage;
const editor = async () => (await import("../features/editor/EditorPage")).EditorPage;
const submissions = async () =>
  (await import("../features/submissions/SubmissionsPage")).SubmissionsPage;
const submission = async () =>
  (await import("../features/submissions/SubmissionPage")).SubmissionPage;
const trash = async () => (await import("../features/submissions/TrashPage")).TrashPage;
const newResponse = async () =>
  (await import("../features/submissions/editing/NewResponsePage")).NewResponsePage;
const editResponse = async () =>
  (await import("../features/submissions/editing/EditResponsePage")).EditResponsePage;
const upload = async () => (await import("../features/submissions/files/UploadPage")).UploadPage;
const summary = async () => (await import("../features/summaries/SummaryPage")).SummaryPage;
const jobs = async () => (await import("../features/jobs/JobsPage")).JobsPage;
const webhooks = async () => (await import("../features/webhooks/WebhooksPage")).WebhooksPage;
const webhook = async () => (await import("../features/webhooks/WebhookPage")).WebhookPage;
const mail = async () => (await import("../features/mail/MailPage")).MailPage;
const notifications = async () =>
  (await import("../features/notifications/NotificationsPage")).NotificationsPage;
const account = async () => (await import("../features/accounts/AccountPage")).AccountPage;
const members = async () => (await import("../features/members/MembersPage")).MembersPage;
const roles = async () => (await import("../features/roles/RolesPage")).RolesPage;
const keys = async () => (await import("../features/keys/KeysPage")).KeysPage;
const audit = async () => (await import("../features/audit/AuditPage")).AuditPage;
const workspaceSettings = async () =>
  (await import("../features/tenants/WorkspaceSettingsPage")).WorkspaceSettingsPage;
const platform = async () => (await import("../features/platform/PlatformPage")).PlatformPage;
const entrance = async () => (await import("../features/tenants/EntrancePage")).EntrancePage;
const join = async () => (await import("../features/invitations/JoinPage")).JoinPage;
const forgotPassword = async () =>
  (await import("../features/accounts/ForgotPasswordPage")).ForgotPasswordPage;
const resetPassword = async () =>
  (await import("../features/accounts/ResetPasswordPage")).ResetPasswordPage;
const confirmEmail = async () =>
  (await import("../features/accounts/ConfirmEmailPage")).ConfirmEmailPage;

function guarded({ needs }: { needs: Permission[] }, ...children: RouteObject[]): RouteObject {
  return { element: <Needs anyOf={needs} />, children };
}

const formScreens = [
  { index: true, element: <Navigate to="edit" replace /> },
  { path: "edit", lazy: { Component: editor } },
  {
    element: <FormNeeds anyOf={FORM_TABS.responses} />,
    children: [
      { path: "responses", lazy: { Component: submissions } },
      { path: "responses/:submissionId", lazy: { Component: submission } },
      { path: "responses/:submissionId/edit", lazy: { Component: editResponse } },
      { path: "responses/new", lazy: { Component: newResponse } },
      { path: "responses/trash", lazy: { Component: trash } },
      { path: "summary", lazy: { Component: summary } },
    ],
  },
  {
    element: <FormNeeds anyOf={FORM_TABS.audience} />,
    children: audienceScreens,
  },
  {
    element: <FormNeeds anyOf={FORM_TABS.notifications} />,
    children: [{ path: "notifications", lazy: { Component: notifications } }],
  },
  {
    element: <FormNeeds anyOf={FORM_TABS.settings} />,
    children: [{ path: "settings", lazy: { Component: formSettings } }],
  },
];

const libraryScreens = [
  {
    Component: LibraryLayout,
    children: [
      { index: true, element: <Navigate to="templates" replace /> },
      { path: "lists", lazy: { Component: dataLists } },
      { path: ":shelf", lazy: { Component: libraryItems } },
    ],
  },
  { path: "lists/:listId", lazy: { Component: dataList } },
  { path: ":shelf/:itemId", lazy: { Component: libraryItem } },
];

const workspaceScreens = [
  { index: true, Component: FirstWorkspaceTab },
  guarded(WORKSPACE_SECTIONS.members, { path: "members", lazy: { Component: members } }),
  guarded(WORKSPACE_SECTIONS.roles, { path: "roles", lazy: { Component: roles } }),
  guarded(WORKSPACE_SECTIONS.keys, { path: "keys", lazy: { Component: keys } }),
  guarded(WORKSPACE_SECTIONS.audit, { path: "audit", lazy: { Component: audit } }),
  guarded(WORKSPACE_SECTIONS.settings, {
    path: "settings",
    lazy: { Component: workspaceSettings },
  }),
];

const screens = [
  { index: true, Component: Home },
  { path: "setup", element: <Navigate to="/" replace /> },
  { path: "account", lazy: { Component: account } },
  guarded({ needs: ["forms.create"] }, { path: "forms/new", lazy: { Component: newForm } }),
  guarded({ needs: ["forms.delete"] }, { path: "forms/trash", lazy: { Component: formTrash } }),
  guarded(SECTIONS.forms, { path: "forms/:formId", Component: FormLayout, children: formScreens }),
  guarded(SECTIONS.library, { path: "library", children: libraryScreens }),
  guarded(
    SECTIONS.webhooks,
    { path: "webhooks", lazy: { Component: webhooks } },
    { path: "webhooks/:webhookId", lazy: { Component: webhook } },
  ),
  guarded(
    { needs: ["submissions.view"] },
    { path: "uploads/:address", lazy: { Component: upload } },
  ),
  guarded(SECTIONS.mail, { path: "mail", lazy: { Component: mail } }),
  guarded(SECTIONS.jobs, { path: "jobs", lazy: { Component: jobs } }),
  guarded(SECTIONS.workspace, {
    path: "workspace",
    Component: WorkspaceLayout,
    children: workspaceScreens,
  }),
  guarded(PLATFORM, { path: "platform", lazy: { Component: platform } }),
  { path: "*", Component: NotFound },
];

const publicScreens = [
  { path: "t/:code", lazy: { Component: entrance } },
  { path: "join", lazy: { Component: join } },
  { path: "forgot-password", lazy: { Component: forgotPassword } },
  { path: "reset-password", lazy: { Component: resetPassword } },
  { path: "confirm-email", lazy: { Component: confirmEmail } },
];

export const router = createBrowserRouter(
  [
    {
      id: ROOT_ROUTE,
      loader: loadServer,
      shouldRevalidate: () => false,
      Component: Root,
      HydrateFallback: Loading,
      ErrorBoundary: Crash,
      children: [
        { Component: PublicScreens, children: publicScreens },
        {
          Component: SessionGate,
          children: [
            { path: "sign-in/f/:code", Component: ToForm },
            { Component: Shell, children: [{ ErrorBoundary: Crash, children: screens }] },
          ],
        },
      ],
    },
  ],
  { basename: new URL(document.baseURI).pathname.replace(/(.)\/$/, "$1") },
);
