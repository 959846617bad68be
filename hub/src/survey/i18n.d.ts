// Imported for its effect: it registers the translations of SurveyJS's own texts.
declare module "survey-core/i18n" {}
