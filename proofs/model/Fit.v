(** Without stopping limits, the tree fits every row of a consistent training set, for any score. *)

From Puretree Require Export Builder.

Fixpoint leaf_of (t : tree) (x : row) : list nat :=
  match t with
  | Leaf counts => counts
  | Fork s children => nth (branch s x) (map (fun child => leaf_of child x) children) []
  end.

Definition majority (counts : list nat) : option nat :=
  option_map fst (best (fun c => inject_Z (Z.of_nat (nth c counts 0))) (seq 0 (length counts))).

(** Depends only on the row's values, through [branch]. *)
Definition predict (t : tree) (x : row) : option nat := majority (leaf_of t x).

(** The class is a declared one, and so is the level in each multiway column. *)
Definition declared (o : options) (x : row) : Prop :=
  label x < classes o /\
  forall c n, nth_error (kinds o) c = Some (Multiway n) -> (0 <= value c x < Z.of_nat n)%Z.

(** Rows of different classes differ in some column. *)
Definition consistent (o : options) (rows : list row) : Prop :=
  forall x y, In x rows -> In y rows -> label x <> label y ->
  exists c, c < length (kinds o) /\ value c x <> value c y.

Lemma branch_exists o s x : declared o x -> admissible (kinds o) s -> branch s x < arity s.
Proof.
  intros [_ Hlevels] (k & Hk & Hallows). unfold branch, arity. destruct Hallows; unfold outcome.
  - destruct (Qle_bool _ _); lia.
  - specialize (Hlevels _ _ Hk). lia.
  - destruct (member _ _); lia.
  - destruct (member _ _); lia.
Qed.

Lemma different_rows_separate o x y c :
  declared o x -> declared o y -> c < length (kinds o) -> value c x <> value c y ->
  exists s, admissible (kinds o) s /\ separates s x y.
Proof.
  intros Hx Hy Hk%(nth_error_nth' _ Numeric) Hne.
  enough (exists q, allows (nth c (kinds o) Numeric) q /\
            outcome q (value c x) <> outcome q (value c y)) as (q & Hq & Houtcomes).
  { exists (Build_split c q). assert (admissible (kinds o) (Build_split c q)) by (eexists; eauto).
    unfold separates. eauto 6 using branch_exists. }
  destruct (nth c (kinds o) Numeric) as [| n | |].
  - set (t := inject_Z (Z.min (value c x) (value c y))). exists (AtMost t). split; [constructor |].
    simpl. destruct (at_most_spec (value c x) t), (at_most_spec (value c y) t); simpl in *; lia.
  - exists (ByLevel n). split; [constructor |]. simpl.
    pose proof (proj2 Hx c n Hk). pose proof (proj2 Hy c n Hk). lia.
  - exists (InGroup [value c y]). split; [constructor |]. simpl.
    now rewrite Z.eqb_refl, (proj2 (Z.eqb_neq _ _) Hne).
  - exists (InGroup [value c y]). split; [constructor |]. simpl.
    now rewrite Z.eqb_refl, (proj2 (Z.eqb_neq _ _) Hne).
Qed.

Lemma nth_class_counts k rows c : c < k -> nth c (class_counts k rows) 0 = count rows c.
Proof.
  intros Hc. apply nth_error_nth. unfold class_counts. apply map_nth_error.
  rewrite (nth_error_nth' _ 0), seq_nth; now rewrite ?seq_length.
Qed.

Lemma count_positive rows c : 0 < count rows c <-> exists x, In x rows /\ label x = c.
Proof.
  unfold count. setoid_rewrite <- Nat.eqb_eq.
  setoid_rewrite <- (filter_In (fun x => label x =? c)).
  destruct (filter _ rows) as [| x]; simpl; split; [lia | now intros [] | eauto | lia].
Qed.

Lemma majority_of_pure k rows x :
  pure rows -> In x rows -> label x < k -> majority (class_counts k rows) = Some (label x).
Proof.
  intros Hpure Hx Hk. unfold majority. set (size := fun c => inject_Z _).
  replace (length (class_counts k rows)) with k
    by (unfold class_counts; now rewrite map_length, seq_length).
  assert (In (label x) (seq 0 k)) as Hlisted by (apply in_seq; lia).
  pose proof (best_spec size (seq 0 k)) as Hbest.
  destruct (best size _) as [[c q] |]; [destruct Hbest as [_ Hbest] | now rewrite Hbest in Hlisted].
  pose proof (first_best_max _ _ _ _ Hbest Hlisted) as Hmax. apply first_best_in, in_seq in Hbest.
  unfold size in Hmax. rewrite <- Zle_Qle, !nth_class_counts in Hmax by lia.
  assert (0 < count rows (label x)) by (apply count_positive; eauto).
  assert (0 < count rows c) as (y & Hy & <-)%count_positive by lia. simpl. auto using f_equal.
Qed.

Section Unlimited.
  Variable o : options.
  Hypotheses (Hdepth : max_depth o = None) (Hleaf : min_leaf o <= 1).

  Lemma terminal_pure depth rows :
    Forall (declared o) rows -> consistent o rows -> terminal o depth rows -> pure rows.
  Proof.
    rewrite Forall_forall. intros Hdeclared Hconsistent [| [| Hnone]]; [easy | congruence |].
    intros x y Hx Hy. destruct (Nat.eq_dec (label x) (label y)) as [| Hne]; [easy |].
    destruct (Hconsistent x y Hx Hy Hne) as (c & Hc & Hvalues).
    destruct (different_rows_separate o x y c) as (s & Hs%Hnone & Hseparates); auto.
    now rewrite (separates_legal _ _ _ x y) in Hs.
  Qed.

  Lemma grown_fits depth rows t x : grown o depth rows t ->
    Forall (declared o) rows -> consistent o rows -> In x rows -> predict t x = Some (label x).
  Proof.
    induction 1 as [| depth rows s children _ Hbest Hlength _ IH]; intros Hdeclared Hconsistent Hx;
      pose proof (proj1 (Forall_forall _ _) Hdeclared x Hx) as Hdx.
    - apply majority_of_pure; [eauto using terminal_pure | easy | apply Hdx].
    - pose proof (branch_exists o s x Hdx (proj1 (chosen_sound _ _ _ Hbest))) as Hchild.
      rewrite <- Hlength in Hchild. apply (nth_error_nth' _ (Leaf [])) in Hchild.
      unfold predict. simpl.
      rewrite (nth_error_nth _ _ _ (map_nth_error (fun child => leaf_of child x) _ _ Hchild)).
      apply (IH _ _ Hchild).
      + eapply incl_Forall; [apply incl_filter | easy].
      + intros y z [Hy _]%in_part [Hz _]%in_part. auto.
      + now apply in_part.
  Qed.

  Theorem grow_fits_consistent_rows rows x :
    Forall (declared o) rows -> consistent o rows -> In x rows ->
    predict (grow o rows) x = Some (label x).
  Proof. apply (grown_fits 0), grow_meets_specification. Qed.

  Theorem one_leaf_fails_specification rows counts :
    Forall (declared o) rows -> consistent o rows -> ~ pure rows -> ~ grown o 0 rows (Leaf counts).
  Proof. intros Hdeclared Hconsistent Hmixed H. inversion H. eauto using terminal_pure. Qed.
End Unlimited.
