"""Who may do what to forms, submissions and the library. `allowedActions` asks these too."""

from enum import Enum, auto

from formgate.auth.callers import Caller
from formgate.domain.errors import ConflictError
from formgate.domain.folders import Folder
from formgate.domain.library import LibraryKind
from formgate.domain.permissions import Permission, Permissions
from formgate.domain.submission_links import SubmissionLink
from formgate.domain.submissions import Submission


class FormAction(Enum):
    EDIT = auto()
    PUBLISH = auto()
    TEST = auto()
    DELETE = auto()
    VIEW_SUBMISSIONS = auto()
    EXPORT = auto()
    MANAGE_NOTIFICATIONS = auto()
    MANAGE_WEBHOOKS = auto()
    MANAGE_QUOTAS = auto()
    ANSWER_ON_BEHALF = auto()
    SET_RETENTION = auto()
    MANAGE_AUDIENCE = auto()
    TEST_AS_PERSON = auto()
    DUPLICATE = auto()
    RESTORE = auto()
    ERASE = auto()
    SEND_PERSONAL_LINKS = auto()


_FOR_FORMS = {
    FormAction.EDIT: {Permission.FORMS_EDIT},
    FormAction.PUBLISH: {Permission.FORMS_EDIT},
    FormAction.TEST: {Permission.FORMS_TEST},
    FormAction.DELETE: {Permission.FORMS_DELETE},
    FormAction.VIEW_SUBMISSIONS: {Permission.SUBMISSIONS_VIEW},
    FormAction.EXPORT: {Permission.SUBMISSIONS_EXPORT},
    # The mail can carry answers to any address.
    FormAction.MANAGE_NOTIFICATIONS: {Permission.FORMS_EDIT, Permission.SUBMISSIONS_VIEW},
    FormAction.MANAGE_WEBHOOKS: {Permission.WEBHOOKS_MANAGE},
    # A condition's count tells what people answered.
    FormAction.MANAGE_QUOTAS: {Permission.FORMS_EDIT, Permission.SUBMISSIONS_VIEW},
    FormAction.ANSWER_ON_BEHALF: {Permission.SUBMISSIONS_ON_BEHALF},
    # It erases responses.
    FormAction.SET_RETENTION: {Permission.FORMS_EDIT, Permission.SUBMISSIONS_DELETE},
    FormAction.MANAGE_AUDIENCE: {Permission.FORMS_EDIT},
    # The test carries the person's values.
    FormAction.TEST_AS_PERSON: {Permission.FORMS_EDIT, Permission.FORMS_TEST},
    FormAction.DUPLICATE: {Permission.FORMS_VIEW, Permission.FORMS_CREATE},
    FormAction.RESTORE: {Permission.FORMS_DELETE},
    FormAction.ERASE: {Permission.FORMS_DELETE, Permission.SUBMISSIONS_DELETE},
    # A personal link shows its person's answers, so this covers whatever decides who gets one.
    FormAction.SEND_PERSONAL_LINKS: {Permission.FORMS_EDIT, Permission.SUBMISSIONS_VIEW},
}
_IN_THE_TRASH = {FormAction.RESTORE, FormAction.ERASE}


def require_for_forms(caller: Caller, action: FormAction) -> None:
    for permission in sorted(_FOR_FORMS[action], key=str):
        caller.require(permission)


def form_actions(caller: Caller, *, is_deleted: bool = False) -> list[FormAction]:
    return [
        action
        for action, needed in _FOR_FORMS.items()
        if needed <= caller.permissions and (action in _IN_THE_TRASH) == is_deleted
    ]


class SubmissionAction(Enum):
    VIEW = auto()
    EXPORT = auto()
    EDIT = auto()
    DELETE = auto()
    RESTORE = auto()
    ERASE = auto()


_FOR_SUBMISSIONS = {
    SubmissionAction.VIEW: Permission.SUBMISSIONS_VIEW,
    SubmissionAction.EXPORT: Permission.SUBMISSIONS_EXPORT,
    SubmissionAction.EDIT: Permission.SUBMISSIONS_EDIT,
    SubmissionAction.DELETE: Permission.SUBMISSIONS_DELETE_OWNED,
    SubmissionAction.RESTORE: Permission.SUBMISSIONS_DELETE_OWNED,
    SubmissionAction.ERASE: Permission.SUBMISSIONS_DELETE,
}


def require_for_submissions(caller: Caller, action: SubmissionAction) -> None:
    caller.require(_FOR_SUBMISSIONS[action])


def require_for_submission(
    caller: Caller, action: SubmissionAction, submitter_id: int | None
) -> None:
    require_for_submissions(caller, action)
    is_binning = action in (SubmissionAction.DELETE, SubmissionAction.RESTORE)
    if is_binning and submitter_id != caller.user_id:
        caller.require(Permission.SUBMISSIONS_DELETE)


def check_submission(caller: Caller, action: SubmissionAction, submission: Submission) -> None:
    require_for_submission(caller, action, submission.submitter_id)
    is_either_way = action in (SubmissionAction.VIEW, SubmissionAction.ERASE)
    if not is_either_way and (action is SubmissionAction.RESTORE) != bool(submission.deleted_at):
        where = "in" if submission.deleted_at else "not in"
        raise ConflictError(f"The response is {where} the trash.", ["id"])


def permissions_for_link(link: SubmissionLink) -> Permissions:
    """What its issuer must hold, for as long as it is to work."""
    if link.is_for_test:
        return frozenset(_FOR_FORMS[FormAction.TEST_AS_PERSON])
    return frozenset(_FOR_SUBMISSIONS[SubmissionAction[grant.name]] for grant in link.grants)


class EditAction(Enum):
    EDIT = auto()
    DELETE = auto()


def check_view(caller: Caller, _action: EditAction, is_shared: bool) -> None:
    caller.require(Permission.FORMS_EDIT if is_shared else Permission.SUBMISSIONS_VIEW)


def check_folder(caller: Caller, action: EditAction, folder: Folder) -> None:
    caller.require(Permission.FOLDERS_MANAGE)
    if action is EditAction.DELETE and folder.is_locked:
        raise ConflictError("This folder is locked. Unlock it first.", ["id"])


_LIBRARY_GROUPS = {
    LibraryKind.TEMPLATE: "templates",
    LibraryKind.THEME: "themes",
    LibraryKind.QUESTION_TYPE: "questions",
}


def require_to_create(caller: Caller, kind: LibraryKind) -> None:
    caller.require(Permission(f"{_LIBRARY_GROUPS[kind]}.create"))


def require_to_add_images(caller: Caller) -> None:
    """Whoever may write a form or anything in the library may put a picture into it."""
    groups = ("forms", *_LIBRARY_GROUPS.values())
    enough = {Permission(f"{group}.{verb}") for group in groups for verb in ("create", "edit")}
    if not enough & caller.permissions:
        caller.require(Permission.FORMS_EDIT)


def check_library_item(caller: Caller, action: EditAction, kind: LibraryKind) -> None:
    caller.require(Permission(f"{_LIBRARY_GROUPS[kind]}.{action.name.lower()}"))


def check_data_list(caller: Caller, action: EditAction, _data_list: object = None) -> None:
    caller.require(Permission.FORMS_EDIT if action is EditAction.EDIT else Permission.FORMS_DELETE)
