(** The builder, its specification, and the proof that its tree is the only one that meets it. *)

From Puretree Require Export Candidates Best.
Open Scope nat_scope.

Inductive tree := Leaf (counts : list nat) | Fork (s : split) (children : list tree).

Inductive tie_rule := First | Last.

Record options := {
  kinds : list kind;
  classes : nat;
  score : list (list nat) -> Q;  (* of a split's table; higher is better *)
  max_depth : option nat;
  min_leaf : nat;
  ties : tie_rule
}.

Definition pure (rows : list row) : Prop := forall x y, In x rows -> In y rows -> label x = label y.

Section Builder.
  Variable o : options.

  Definition split_score (rows : list row) (s : split) : Q := score o (tabulate (classes o) s rows).

  Definition ordered_candidates (rows : list row) : list split :=
    let listed := candidates (kinds o) (min_leaf o) rows in
    match ties o with First => listed | Last => rev listed end.

  (** * The specification *)

  (** The third case quantifies over all admissible splits, not only the enumerated candidates. *)
  Definition terminal (depth : nat) (rows : list row) : Prop :=
    pure rows \/ max_depth o = Some depth \/
    forall s, admissible (kinds o) s -> legal (min_leaf o) rows s = false.

  Inductive grown (depth : nat) (rows : list row) : tree -> Prop :=
  | grown_leaf : terminal depth rows -> grown depth rows (Leaf (class_counts (classes o) rows))
  | grown_fork s children :
      ~ terminal depth rows ->
      first_best (split_score rows) (ordered_candidates rows) s ->
      length children = arity s ->
      (forall i child, nth_error children i = Some child ->
        grown (S depth) (part s rows i) child) ->
      grown depth rows (Fork s children).

  (** * The program *)

  Definition is_pure (rows : list row) : bool :=
    match rows with [] => true | x :: _ => forallb (fun y => label y =? label x) rows end.

  Definition at_max_depth (depth : nat) : bool :=
    match max_depth o with Some limit => limit =? depth | None => false end.

  Definition choose (depth : nat) (rows : list row) : option split :=
    if is_pure rows || at_max_depth depth then None
    else option_map fst (best (split_score rows) (ordered_candidates rows)).

  (** Coq requires structural recursion, hence the fuel. The specification does not mention fuel, so
      [grow_meets_specification] also shows that the fuel suffices. *)
  Fixpoint build (fuel depth : nat) (rows : list row) : tree :=
    match fuel, choose depth rows with
    | S fuel', Some s => Fork s (map (build fuel' (S depth)) (parts s rows))
    | _, _ => Leaf (class_counts (classes o) rows)
    end.

  Definition grow (rows : list row) : tree := build (length rows) 0 rows.

  (** * The program meets the specification *)

  Lemma in_ordered_candidates rows s :
    In s (ordered_candidates rows) <-> In s (candidates (kinds o) (min_leaf o) rows).
  Proof. unfold ordered_candidates. destruct (ties o); [easy | symmetry; apply in_rev]. Qed.

  Lemma chosen_sound rows s : first_best (split_score rows) (ordered_candidates rows) s ->
    admissible (kinds o) s /\ legal (min_leaf o) rows s = true.
  Proof. now intros H%first_best_in%in_ordered_candidates%candidates_sound. Qed.

  Lemma is_pure_spec rows : reflect (pure rows) (is_pure rows).
  Proof.
    apply iff_reflect. destruct rows as [| x rows]; [easy |].
    unfold is_pure. rewrite forallb_forall. split; intros H.
    - intros y Hy. apply Nat.eqb_eq. auto using in_eq.
    - intros y z Hy%H%Nat.eqb_eq Hz%H%Nat.eqb_eq. congruence.
  Qed.

  Lemma at_max_depth_spec depth : reflect (max_depth o = Some depth) (at_max_depth depth).
  Proof.
    unfold at_max_depth. destruct (max_depth o) as [limit |];
      [destruct (Nat.eqb_spec limit depth) |];
      constructor; congruence.
  Qed.

  Lemma choose_spec depth rows :
    match choose depth rows with
    | Some s => ~ terminal depth rows /\ first_best (split_score rows) (ordered_candidates rows) s
    | None => terminal depth rows
    end.
  Proof.
    unfold choose, terminal. destruct (is_pure_spec rows), (at_max_depth_spec depth); simpl; auto.
    pose proof (best_spec (split_score rows) (ordered_candidates rows)) as Hbest.
    destruct (best _ _) as [[s q] |]; simpl.
    - destruct Hbest as [_ Hbest]. split; [| easy]. destruct (chosen_sound _ _ Hbest) as [? Hlegal].
      intros [| [| Hnone]]; [easy .. |]. now rewrite Hnone in Hlegal.
    - do 2 right. intros s Hadmissible. apply not_true_is_false. intros Hlegal.
      destruct (candidates_cover_splits _ _ _ _ Hadmissible Hlegal)
        as (s' & Hs%in_ordered_candidates & _).
      now rewrite Hbest in Hs.
  Qed.

  Lemma nth_error_parts s rows i p : nth_error (parts s rows) i = Some p -> p = part s rows i.
  Proof.
    intros H. assert (i < length (parts s rows)) as Hi by (apply nth_error_Some; congruence).
    unfold parts in *. rewrite map_length in Hi.
    rewrite nth_error_map, (nth_error_nth' _ 0 Hi), seq_nth in H by now rewrite seq_length in Hi.
    now injection H.
  Qed.

  Theorem build_terminates fuel depth rows :
    length rows <= fuel -> grown depth rows (build fuel depth rows).
  Proof.
    revert depth rows. induction fuel as [| fuel IH]; intros depth rows Hfuel; simpl.
    - constructor. left. destruct rows; [easy | simpl in Hfuel; lia].
    - pose proof (choose_spec depth rows) as H. destruct (choose depth rows) as [s |]; constructor;
        try easy.
      + unfold parts. now rewrite !map_length, seq_length.
      + intros i child. rewrite nth_error_map.
        destruct (nth_error (parts s rows) i) eqn:Hpart; [intros [= <-] | easy].
        rewrite (nth_error_parts _ _ _ _ Hpart). apply IH.
        pose proof (legal_part_smaller _ _ _ i (proj2 (chosen_sound _ _ (proj2 H)))). lia.
  Qed.

  Theorem grow_meets_specification rows : grown 0 rows (grow rows).
  Proof. now apply build_terminates. Qed.

  (** * Uniqueness *)

  Lemma lists_agree {A} (l l' : list A) : length l = length l' ->
    (forall i a b, nth_error l i = Some a -> nth_error l' i = Some b -> a = b) -> l = l'.
  Proof.
    revert l'. induction l as [| a l IH]; intros [| b l'] Hlength H; try easy.
    f_equal; [now apply (H 0) | apply IH; [auto | intros i; apply (H (S i))]].
  Qed.

  Theorem specification_is_unique depth rows t t' :
    grown depth rows t -> grown depth rows t' -> t = t'.
  Proof.
    intros H. revert t'. induction H as [| depth rows s children ? Hbest ? _ IH];
      intros t' [| s' children' ? Hbest' ? ?]; try easy.
    destruct (first_best_unique _ _ _ _ Hbest Hbest'). f_equal.
    apply lists_agree; [congruence | eauto].
  Qed.
End Builder.
