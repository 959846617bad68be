import { Braces, CalendarCheck, MessageSquareHeart, Users, type LucideIcon } from "lucide-react";
import type { JsonObject } from "../../survey/json";
import feedback from "./samples/customer-feedback.json";
import registration from "./samples/event-registration.json";
import checkIn from "./samples/team-check-in.json";

export interface Starter {
  label: string;
  summary: string;
  icon: LucideIcon;
  formName: string;
  /** Absent when the author brings their own. */
  definition?: JsonObject;
}

function sample(
  definition: JsonObject & { title: string },
  icon: LucideIcon,
  summary: string,
): Starter {
  return { label: definition.title, formName: definition.title, definition, icon, summary };
}

export const STARTERS: [Starter, ...Starter[]] = [
  sample(feedback, MessageSquareHeart, "A score, and a follow-up that depends on it."),
  sample(registration, CalendarCheck, "Contact details, workshops and a list of guests."),
  sample(checkIn, Users, "An anonymous pulse with a matrix and a ranking."),
  {
    label: "Paste JSON",
    formName: "",
    icon: Braces,
    summary: "Bring a SurveyJS form that you already have.",
  },
];
