<?xml version="1.0" encoding="UTF-8"?>
{# Moodle XML. Each part of a question is a category, with its variants as the questions in it. #}
{% set in_quiz, on_sheet = true, true %}
{% import "lesson/words.html" as words with context %}
{% import "exercises/stems.html" as stems with context %}
{% import "exercises/parts.html" as parts with context %}
{% macro html(tag, content) %}
<{{ tag }} format="html"><text>{{ " ".join(content.split())|forceescape }}</text></{{ tag }}>
{%- endmacro %}
{# A share is right if it rounds to the answer, so the tolerance is half of the last digit. #}
{% macro number(value, fraction, feedback) %}
<answer fraction="{{ fraction }}">
  <text>{{ value if value is integer else "%.2f"|format(teaching.rounded(value)) }}</text>
  <tolerance>{{ 0 if value is integer else 0.005 }}</tolerance>
  {{ html("feedback", feedback) }}
</answer>
{%- endmacro %}
{% macro question_text(exercise, question, part) %}
  {{ stems.setting(exercise, "none") if question.needs_setting }}
  {% set stem = stems.stem(question, exercise.story)|trim %}
  {% if stem %}<p>{{ stem }}</p>{{ stems.data(question) }}{% endif %}
  <p><b>{{ parts.prompt(part) }}</b>
    {% if parts.formula(part) and not class_set.is_exam %}= {{ parts.formula(part) }}{% endif %}</p>
  {% if part.form == "decimal" %}<p>{{
    _("Give each share as a decimal with two places, and round only at the end.") }}</p>{% endif %}
{% endmacro %}
{% set types = {"count": "numerical", "decimal": "numerical", "choice": "multichoice",
  "essay": "essay"} %}
{% set folder = (doc.title or "reportgen " ~ class_set.topic)|replace("/", "//") %}
<quiz>
{% for label, first, kind in class_set.exercises[0].numbered_parts() if kind.form in types %}
{% set title = stems.titles[first.kind] %}
<question type="category">
  <category><text>$course$/top/{{ folder }}/{{ label }} {{ title }}</text></category>
</question>
{% for exercise in class_set.exercises %}
{% for own, question, part in exercise.numbered_parts() if own == label %}
<question type="{{ types[part.form] }}">
  <name><text>{{ label }}, {{ _("Variant") }} {{ exercise.variant }}</text></name>
  {{ html("questiontext", question_text(exercise, question, part)) }}
  <defaultgrade>{{ part.points }}</defaultgrade>
  {% if part.form == "essay" %}
  {{ html("graderinfo", parts.essay(exercise.story)) }}
  {% elif part.form == "choice" %}
  {{ html("generalfeedback", parts.reasons.get(part.key, "")) }}
  <single>true</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>ABCD</answernumbering>
  {% for code in part.options %}
  <answer fraction="{{ 100 if loop.index0 == part.answer else 0 }}" format="html">
    <text>{{ parts.option(part, code)|forceescape }}</text>
  </answer>
  {% endfor %}
  {% else %}
  {{ html("generalfeedback", parts.prompt(part) ~ " = " ~ parts.working(part)) }}
  {{ number(part.answer, 100, "") }}
  {% for code, value in part.mistakes.items() %}
  {{ number(value, 0, parts.mistakes[code]) }}
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
{% endfor %}
</quiz>
