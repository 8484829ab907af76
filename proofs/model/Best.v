(** The first maximum of a list, which defines tie breaking. *)

From Coq Require Import QArith List Lqa.
Import ListNotations.

Section Best.
  Context {A : Type} (score : A -> Q).

  Definition first_best (l : list A) (x : A) : Prop :=
    exists before after, l = before ++ x :: after /\
      (forall y, In y before -> score y < score x) /\ (forall y, In y after -> score y <= score x).

  (** The result includes its score, so that each element is scored once. *)
  Fixpoint best (l : list A) : option (A * Q) :=
    match l with
    | [] => None
    | x :: others =>
        let current := score x in
        match best others with
        | Some (y, other) => if Qle_bool other current then Some (x, current) else Some (y, other)
        | None => Some (x, current)
        end
    end.

  Lemma first_best_in l x : first_best l x -> In x l.
  Proof. intros (before & after & -> & _). apply in_elt. Qed.

  Lemma first_best_max l x y : first_best l x -> In y l -> score y <= score x.
  Proof.
    intros (before & after & -> & Hbefore & Hafter) [Hy | [<- | Hy]]%in_app_or;
      auto using Qlt_le_weak, Qle_refl.
  Qed.

  Lemma best_spec l :
    match best l with Some (x, q) => q = score x /\ first_best l x | None => l = [] end.
  Proof.
    induction l as [| x l IH]; simpl; [easy |].
    destruct (best l) as [[y q] |]; [destruct IH as [-> Hy] | subst; split; now try exists [], []].
    destruct (Qle_bool (score y) (score x)) eqn:Hle; (split; [easy |]).
    - apply Qle_bool_iff in Hle. exists [], l. repeat split; [easy |].
      intros z Hz. pose proof (first_best_max l y z Hy Hz). lra.
    - destruct Hy as (before & after & -> & Hbefore & Hafter). exists (x :: before), after.
      repeat split; [| easy]. intros z [<- | Hz]; [| auto].
      apply Qnot_le_lt. rewrite <- Qle_bool_iff. congruence.
  Qed.

  Lemma first_best_unique l x y : first_best l x -> first_best l y -> x = y.
  Proof.
    intros (b1 & a1 & -> & B1 & A1) (b2 & a2 & Heq & B2 & A2). revert b2 Heq B2.
    induction b1 as [| z b1 IH]; intros [| w b2] Heq B2; injection Heq as <- Heq.
    - easy.
    - pose proof (B2 x (in_eq _ _)). assert (score y <= score x) by (subst; apply A1, in_elt). lra.
    - pose proof (B1 z (in_eq _ _)). assert (score x <= score z) by (subst; apply A2, in_elt). lra.
    - apply IH with b2; auto using in_cons.
  Qed.
End Best.
