(** The order of the candidates: by column, then by threshold or level. *)

From Puretree Require Export Candidates.

(** Groups of levels are in the order of [sublists], which this leaves unconstrained. *)
Definition question_precedes (k : kind) (q q' : question) : Prop :=
  match k, q, q' with
  | Numeric, AtMost t, AtMost t' => (t < t')%Q
  | OneVsRest, InGroup [v], InGroup [v'] => (v < v')%Z
  | Subsets, _, _ => True
  | _, _, _ => False
  end.

Definition precedes (kinds : list kind) (s s' : split) : Prop :=
  column s < column s' \/
  column s = column s' /\ question_precedes (nth (column s) kinds Numeric) (test s) (test s').

Section Sorting.
  Context {A : Type} (before : A -> A -> Prop).

  Lemma sorted_map {B} (before' : B -> B -> Prop) (f : B -> A) l :
    (forall a b, before' a b -> before (f a) (f b)) ->
    StronglySorted before' l -> StronglySorted before (map f l).
  Proof.
    intros Hf. induction 1; constructor; [easy |]. apply Forall_map. eapply Forall_impl; eauto.
  Qed.

  Lemma sorted_filter p l : StronglySorted before l -> StronglySorted before (filter p l).
  Proof.
    induction 1; simpl; [constructor |]. destruct (p a); [constructor |]; try easy.
    eapply incl_Forall; [apply incl_filter | easy].
  Qed.

  Lemma sorted_app l l' : StronglySorted before l -> StronglySorted before l' ->
    (forall a b, In a l -> In b l' -> before a b) -> StronglySorted before (l ++ l').
  Proof.
    induction 1; intros Hl' Hacross; [easy |]. simpl in *. constructor; [auto |].
    apply Forall_app. split; [easy |]. apply Forall_forall. auto.
  Qed.
End Sorting.

Lemma questions_in_order k observed :
  StronglySorted Z.lt observed -> StronglySorted (question_precedes k) (questions k observed).
Proof.
  intros Hobserved. destruct k; simpl.
  - apply (sorted_map _ Qlt); auto using midpoints_sorted.
  - repeat constructor.
  - now apply (sorted_map _ Z.lt).
  - induction (map InGroup _); constructor; [easy | now apply Forall_forall].
Qed.

Theorem candidates_in_order kinds min_leaf rows :
  StronglySorted (precedes kinds) (candidates kinds min_leaf rows).
Proof.
  apply sorted_filter. generalize 0 as c. induction (length kinds) as [| n IH]; intros c;
    [constructor | simpl].
  apply sorted_app; [| apply IH |].
  - eapply sorted_map; [| apply questions_in_order, present_sorted]. now right.
  - intros s s' (q & <- & _)%in_map_iff (c' & Hc%in_seq & (q' & <- & _)%in_map_iff)%in_flat_map.
    left. simpl. lia.
Qed.
