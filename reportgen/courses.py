"""The way from options to a class set, which reads no predictions."""

from reportgen.load.document import make_document
from reportgen.options.spec import Spec
from reportgen.render.files import protect
from reportgen.sheets import Worksheets, check_class_set_format
from reportgen.teaching.class_sets import make_class_set


def worksheets(spec: Spec) -> Worksheets:
    inputs = [file.absolute() for file in spec.files_read()]
    for path in spec.output:
        check_class_set_format(path)
    protect(inputs, spec.output)
    return Worksheets(make_class_set(spec, make_document(spec)), spec, inputs)
