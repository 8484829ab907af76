(** Extracts the model to model.ml. Integers become Zarith's, by the standard library's mapping,
    because the entropy score of a few hundred rows has thousands of digits. *)

From Coq Require Import Extraction ExtrOcamlBasic ExtrOcamlZBigInt.
From Puretree Require Import Builder Scores.

Extraction "model.ml" grow gini_score entropy_score misclassification_score.
