(** Exact scores of a table of integer counts. Exact.v proves that they order splits as gains do.

    At one node every split has the same parent, so each score omits the parent's impurity. *)

From Coq Require Import QArith List.
Import ListNotations.
Open Scope Q_scope.

Definition Q_of_nat (n : nat) : Q := inject_Z (Z.of_nat n).
Definition sum_Q {A} (f : A -> Q) : list A -> Q := fold_right (fun a others => f a + others) 0.
Definition product_Q {A} (f : A -> Q) : list A -> Q := fold_right (fun a others => f a * others) 1.

(** An empty branch adds 0, since Coq defines x / 0 as 0. *)
Definition gini_score : list (list nat) -> Q :=
  sum_Q (fun counts =>
    sum_Q (fun c => Q_of_nat c * Q_of_nat c) counts / Q_of_nat (list_sum counts)).

(** The number of rows that belong to the majority class of their branch. *)
Definition misclassification_score : list (list nat) -> Q :=
  sum_Q (fun counts => Q_of_nat (list_max counts)).

(** With 0^0 = 1. *)
Definition self_power (n : nat) : Q := inject_Z (Z.of_nat n ^ Z.of_nat n).

(** A branch of n rows and entropy H nats has exp (n H) = n^n / product of c^c. *)
Definition entropy_score : list (list nat) -> Q :=
  product_Q (fun counts => product_Q self_power counts / self_power (list_sum counts)).
